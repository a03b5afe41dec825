/* SPDX-License-Identifier: MIT */
/* A good request for every command, for tests to spoil or to obstruct. */
#ifndef KOBJC_TESTS_SAMPLES_H
#define KOBJC_TESTS_SAMPLES_H

#include "world.h"

#define LAST_COMMAND _IOC_NR(KOBJC_IOC_OBSERVE)

/* Where the samples have the kernel write. */
extern char sample_output[4096];

/* It succeeds in a new world. Its file descriptor and cookie are filled in. */
struct call sample(unsigned int number);

#endif /* KOBJC_TESTS_SAMPLES_H */
