/* SPDX-License-Identifier: MIT */
/* Timing short runs of a workload when asked, so that programs take turns. */
#ifndef KOBJC_BENCH_SAMPLE_H
#define KOBJC_BENCH_SAMPLE_H

#include "check.h"

/* Where figures go when a program's own output is thrown away. */
#define FIGURES_FD 9

/* Does @operations on @receivers objects, and ends the program if one is wrong. */
typedef void workload_fn(long receivers, long operations);

struct workload {
	const char *name;
	workload_fn *run;
	/* What to compare it with, or NULL. */
	workload_fn *baseline;
	long receivers;
	long operations;
	/* A run is long enough to be a sample by itself. */
	bool once;
};

/*
 * For each name on stdin, prints the nanoseconds that one operation of that
 * workload took, and then one of its baseline. @workloads ends with no name.
 */
void serve(const struct workload *workloads);

double nanoseconds(void);

#endif /* KOBJC_BENCH_SAMPLE_H */
