/* SPDX-License-Identifier: MIT */
/* The same numbers in every run. */
#ifndef TESTS_GNU_RANDOM_H
#define TESTS_GNU_RANDOM_H

#include <stdlib.h>

static inline unsigned int below(unsigned int bound)
{
	return (unsigned int)lrand48() % bound;
}

#endif /* TESTS_GNU_RANDOM_H */
