/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tracer: another process that is told of a runtime's messages.
 *
 * No table answers a message that it has chosen, so each such send comes to the
 * kernel. To stop is only to clear the runtime's pointer, after which misses
 * fill the tables again. That takes no lock which the process could stall.
 */
#ifndef KOBJC_TRACER_H
#define KOBJC_TRACER_H

#include <linux/kfifo.h>
#include <linux/wait.h>

#include "class.h"

/**
 * struct kobjc_patterns - As in &struct kobjc_trace
 * @size: Bytes in @lines. With none, everything is chosen.
 * @lines: Each is terminated.
 */
struct kobjc_patterns {
	size_t size;
	char lines[KOBJC_MAX_NAME + 1];
};

/**
 * struct kobjc_tracer - Belongs to its file; the runtime reads it under RCU
 * @rcu: For the grace period after that file's release.
 * @pid_ns: Gives threads their ids. Constant.
 * @lock: Guards the next four. The runtime is not freed while @rt names it.
 * @rt: NULL once the trace has stopped. Then no record is added.
 * @records: Those that have yet to be read.
 * @lost: Messages since the last record, for which there was no room.
 * @signal: The one that ended the process, until it has a record.
 * @readers: Woken by the first record after none, and by the stop.
 * @classes: Constant.
 * @selectors: Constant.
 */
struct kobjc_tracer {
	struct rcu_head rcu;
	struct pid_namespace *pid_ns;

	spinlock_t lock; /* Outside that of @readers alone. */
	struct kobjc_runtime *rt;
	struct kfifo records;
	u64 lost;
	u64 signal;
	wait_queue_head_t readers;

	struct kobjc_patterns classes;
	struct kobjc_patterns selectors;
};

bool kobjc_tracer_wants(struct kobjc_runtime *rt, const struct kobjc_class *cls,
			u64 key);

/* Whether the bucket for @key in the table of @cls may hold only a miss marker. */
static inline bool kobjc_is_traced(struct kobjc_runtime *rt,
				   const struct kobjc_class *cls, u64 key)
{
	return unlikely(rcu_access_pointer(rt->tracer)) &&
	       kobjc_tracer_wants(rt, cls, key);
}

void kobjc_tracer_choose(struct kobjc_runtime *rt, struct kobjc_class *top);
int kobjc_tracer_start(struct kobjc_runtime *rt, struct kobjc_tracer *tracer);
void kobjc_tracer_stop(struct kobjc_tracer *tracer);
void kobjc_tracer_dismiss(struct kobjc_runtime *rt);

void kobjc_tracer_record(struct kobjc_runtime *rt,
			 const struct kobjc_class *cls, u32 sel, bool found);
unsigned int kobjc_tracer_take(struct kobjc_tracer *tracer, void *to,
			       unsigned int size);
__poll_t kobjc_tracer_poll(struct kobjc_tracer *tracer);

#endif /* KOBJC_TRACER_H */
