/* SPDX-License-Identifier: MIT */
/* Workloads that go through all of the root's methods, round after round. */
#ifndef KOBJC_BENCH_PATTERN_H
#define KOBJC_BENCH_PATTERN_H

#include "methods.h"
#include "sample.h"

/* The steps of a round follow each other with nothing in between. */
/* clang-format off */
#define SEND(receiver, name, i) { sum = [receivers[receiver] name:sum]; }
#define SEND_TO_SUPER(receiver, name, i) { sum = [super name:sum]; }
#define CALL(receiver, name, i) \
	{ sum = receivers[receiver]->vtable[i](receivers[receiver], sum); }
/* clang-format on */

/* Defines a function that makes @sends sends, going round @count receivers. */
#define PATTERN(function, array, STEP, round_sum)                              \
	__attribute__((noinline)) static void function(long count, long sends) \
	{                                                                      \
		long sum = 0;                                                  \
		long next = 0;                                                 \
		for (long left = sends; left > 0; left -= METHOD_COUNT) {      \
			__typeof__(*(array)) *receivers                        \
				__attribute__((unused)) = (array) + next;      \
			ROUND(STEP)                                            \
			next += ROUND_RECEIVERS;                               \
			next = next < count ? next : 0;                        \
		}                                                              \
		REQUIRE(sum == sends / METHOD_COUNT * (round_sum));            \
	}

/* The body of a method that makes @sends sends to super. */
#define SUPER_PATTERN(sends)                                                \
	do {                                                                \
		long sum = 0;                                               \
		for (long left = (sends); left > 0; left -= METHOD_COUNT) { \
			ROUND(SEND_TO_SUPER)                                \
		}                                                           \
		REQUIRE(sum == (sends) / METHOD_COUNT * ROUND_SUM);         \
	} while (0)

#endif /* KOBJC_BENCH_PATTERN_H */
