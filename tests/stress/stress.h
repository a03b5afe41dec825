/* SPDX-License-Identifier: MIT */
/*
 * A race has one thread that changes classes without end. Senders go from race
 * to race, and check each result against what may be seen at that moment.
 */
#ifndef KOBJC_TESTS_STRESS_H
#define KOBJC_TESTS_STRESS_H

#include <stdatomic.h>

#include "root.h"

struct race {
	const char *name;
	void (*set_up)(void);
	/* Makes the change with this number. The first is 1. */
	void (*change)(long number);
	/* Sends some messages, from any thread. */
	void (*observe)(void);
	/* The longest pause between two changes, in milliseconds. */
	unsigned int max_rest;
	/* A forked child must not observe it. */
	bool needs_threads;

	/* Twice the changes that have returned, plus one during a change. */
	atomic_long epoch;
	atomic_long observations;
	/* Those that a change overlapped. */
	atomic_long overlaps;
};

extern struct race exchange_race, replace_race, lifetime_race, plugin_race,
	initialize_race, fork_race, share_race, count_race;
/* NULL ends it. */
extern struct race *const races[];

/* Ends the whole program. */
CHECK_PRINTF(2)
_Noreturn void fail(const struct race *race, const char *format, ...);

/* sender.m */

void seed_thread(unsigned long seed);
/* Returns a number below @count, from the thread's own sequence. */
unsigned int below(unsigned int count);
/* From now on this thread stops inside sends, while @race moves on. */
void doze_in_sends(struct race *race);
long send_somehow(id receiver, SEL sel);
long wakings(void);

/* expect.m */

#define NUMBERED_IMPS 256

/* Like fresh_class(), whose names are unique only within one file. */
Class new_class(Class superclass);

/* A method that returns @number modulo NUMBERED_IMPS. */
IMP numbered_imp(long number);

/*
 * Sends @sel, whose method returns @first plus the number of changes that
 * @epoch has counted, modulo @cycle.
 */
void expect_current(const struct race *race, const atomic_long *epoch,
		    id receiver, SEL sel, long first, long cycle);

/* Keeps senders from what is being taken away, as a program has to. */
struct guard {
	atomic_bool open;
	atomic_int users;
};

bool enter(struct guard *guard);
void leave(struct guard *guard);
void close_and_drain(struct guard *guard);

#endif /* KOBJC_TESTS_STRESS_H */
