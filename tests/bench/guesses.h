/* SPDX-License-Identifier: MIT */
/* What the sends of guesses.m reach, or are compared with, outside that file. */
#ifndef KOBJC_BENCH_GUESSES_H
#define KOBJC_BENCH_GUESSES_H

#include "pattern.h"

/* It is returned in memory. */
struct large {
	long sum;
	long unused[2];
};

struct c_large_object {
	struct large (*const *vtable)(struct c_large_object *self, long sum);
};

/* In a library. It overrides every method of the root, and has more. */
@interface Far : Root
@end

/* Its counterparts in C, whose functions are in the same library. */
extern struct c_object far_c_object;
extern struct c_large_object far_c_large_object;

/* In C++, on one object, with the functions in the same file. */
workload_fn call_virtual;

#endif /* KOBJC_BENCH_GUESSES_H */
