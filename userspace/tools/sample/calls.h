/* SPDX-License-Identifier: MIT */
/* Samples, and the tree of calls that their stacks form. */
#ifndef KOBJC_TOOLS_CALLS_H
#define KOBJC_TOOLS_CALLS_H

#include "target/symbols.h"

/* A frame, together with all its callers. A root stands for no frame. */
struct call {
	struct location location;
	struct call *caller;
	struct call *first_callee;
	struct call *sibling;
	unsigned int depth;
	/* The rest is set by merge_calls(). */
	struct call *merged;
	json_t *function;
	long long self_samples;
	long long self_ns;
	long long total_ns;
};

/* One thread's stack, which stands for the time since the look before. */
struct sample {
	long long end_ns;
	long long length_ns;
	pid_t pid;
	pid_t thread;
	struct call *innermost;
};

struct recording {
	struct call *root;
	/* Each thread's are in the order of time. */
	struct sample *samples;
	size_t sample_count;
	long long duration_ns;
	/* Spent in releasing threads, which on one CPU then run in our place. */
	long long yielded_ns;
	/* A running thread has just been interrupted, and will wait for us. */
	bool is_holding_up;
};

/* @frames start with the innermost, whose call is returned. */
struct call *add_stack(struct call *root, const struct location *frames,
		       size_t count);
void add_sample(struct recording *recording, struct sample sample);

/*
 * So far a call is a place in a function. This makes it the whole function, names
 * it, adds up its time, and puts the longest callee first. Names take a while to
 * read, so it is left until the program no longer runs under our eyes.
 */
void merge_calls(struct recording *recording);

/* Steps from the root through every call, each before its callees, to NULL. */
struct call *next_call(const struct call *call);

#endif /* KOBJC_TOOLS_CALLS_H */
