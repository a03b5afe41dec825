/* SPDX-License-Identifier: MIT */
/* Giving the memory of counts back, once most objects have gone. */
#ifndef KOBJC_APPLE_OBJECT_SWEEP_H
#define KOBJC_APPLE_OBJECT_SWEEP_H

#include <stddef.h>

#include "core/base/compiler.h"

/* How far a thread's own sum of the bytes of objects may get from zero. */
#define KOBJC_TALLY_LIMIT (256L << 10)

extern KOBJC_HIDDEN __thread long kobjc_tally;

__attribute__((cold)) void kobjc_report_tally(const void *obj);

/* @size is an instance's: positive as it is made, and negative as it goes. */
static inline void kobjc_tally_object(const void *obj, long size)
{
	kobjc_tally += size;
	if (kobjc_unlikely(kobjc_tally > KOBJC_TALLY_LIMIT ||
			   kobjc_tally < -KOBJC_TALLY_LIMIT))
		kobjc_report_tally(obj);
}

#endif /* KOBJC_APPLE_OBJECT_SWEEP_H */
