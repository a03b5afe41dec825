/* SPDX-License-Identifier: MIT */
/* Turns a command's trace events, oldest first, into calls and their times. */
#ifndef KOBJC_TOOLS_LAUNCH_H
#define KOBJC_TOOLS_LAUNCH_H

#include <event-parse.h>

#include "base/tool.h"

struct event;

/* Times are nanoseconds after the exec. Threads have their ids in the trace. */
struct launch {
	/* In the order in which they began. */
	json_t *calls;
	json_t *realized;
	/* Images and categories, for the timeline. */
	json_t *moments;
	/* By id, each thread's program and its open calls, innermost last. */
	json_t *threads;
	/* The first program to have a runtime, which is the one described. */
	json_t *program;
	long long now;
	long long lost_events;
	/* Of the runtimes of other programs. */
	long long other_events;
	/* Set by launch_finish(): zero and -1 for what was not seen. */
	int pid;
	long long main;
};

struct handler {
	const char *system;
	const char *event;
	void (*take)(struct launch *launch, const struct event *event);
};

/* The events to record. A zeroed one ends the list. */
extern const struct handler launch_handlers[];

void launch_init(struct launch *launch);
void launch_take(struct launch *launch, struct tep_event *format,
		 struct tep_record *record);
/* Ends the calls that are still open, at the last event. */
void launch_finish(struct launch *launch);
void launch_free(struct launch *launch);

#endif /* KOBJC_TOOLS_LAUNCH_H */
