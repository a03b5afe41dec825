/* SPDX-License-Identifier: MIT */
/* Whole jobs on Foundation, under ARC. Each returns a checksum of its result. */
#ifndef KOBJC_BENCH_PROGRAMS_JOBS_H
#define KOBJC_BENCH_PROGRAMS_JOBS_H

#import <Foundation/Foundation.h>
#include <dispatch/dispatch.h>

typedef unsigned long job_fn(long size);

job_fn orders, tree, sort;
job_fn words, numbers, strings;
job_fn blocks, delegates, observing, notifications;
job_fn keypaths, json, archive;
job_fn pipeline, sharing;
job_fn interpreter, routes, cache, particles;

static inline unsigned long mix(unsigned long sum, unsigned long value)
{
	return sum * 31 + value;
}

/* A fixed sequence of numbers below @limit. */
static inline long draw(unsigned long *seed, long limit)
{
	*seed = *seed * 6364136223846793005UL + 1442695040888963407UL;
	return (long)(*seed >> 33) % limit;
}

/* Pronounceable, and from 4 to 14 letters long. */
NSString *word_for(long number);

#endif /* KOBJC_BENCH_PROGRAMS_JOBS_H */
