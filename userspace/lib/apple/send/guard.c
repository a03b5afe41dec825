// SPDX-License-Identifier: MIT
/*
 * The guards of sends that kobjc-inline has guessed a method for.
 *
 * A guard only points to a class's bucket, and the send reads the IMP there. So
 * a change that marks the bucket has disarmed the guard, and the kernel need not
 * know of it. A table is never reused while its class lives, and a guard is for
 * one class, which lives as long as the guard does.
 */

#include <dlfcn.h>

#include "class.h"
#include "core/dispatch/probe.h"
#include "core/kernel/gate.h"

/* userspace/inline/guard.cc has the code that reads the first three words. */
struct kobjc_guard {
	/* Nil or @owner. */
	Class cls;
	/* In a bucket of @owner's, or at first at a word that is no IMP. */
	const __u64 *imp;
	/* What the send searches for: no selector, until the guard is closed. */
	SEL key;
	/* The first class to come. Set once. */
	Class owner;
};

OBJC_EXPORT void _objc_update_guard(struct kobjc_guard *guard, Class cls,
				    SEL sel, IMP guess, IMP other_guess);

static bool outlives(Class cls, struct kobjc_guard *guard)
{
	uint32_t flags = __atomic_load_n(&cls->ro->flags, __ATOMIC_RELAXED);
	struct dl_find_object image;

	if (flags & KOBJC_RO_ALLOCATED)
		return false;
	if (!(flags & KOBJC_RO_IN_PLUGIN))
		return true;
	return !_dl_find_object(guard, &image) &&
	       (void *)cls >= image.dlfo_map_start &&
	       (void *)cls < image.dlfo_map_end;
}

static bool claim(struct kobjc_guard *guard, Class cls)
{
	Class owner = Nil;

	return __atomic_compare_exchange_n(&guard->owner, &owner, cls, false,
					   __ATOMIC_RELAXED,
					   __ATOMIC_RELAXED) ||
	       owner == cls;
}

/*
 * A send has got past its open guard. Threads and signal handlers may race here:
 * any bucket that the owner has had for @sel is safe to point to.
 */
void _objc_update_guard(struct kobjc_guard *guard, Class cls, SEL sel,
			IMP guess, IMP other_guess)
{
	const struct kobjc_bucket *bucket =
		kobjc_find_bucket(kobjc_class_table(cls), (uintptr_t)sel);
	uintptr_t imp;

	/* The child of a fork that is under way may have no such bucket. */
	if (!bucket || !kobjc_gate_is_open())
		return;
	imp = __atomic_load_n(&bucket->imp, __ATOMIC_RELAXED);
	/* The send will miss, and the next one can tell. */
	if (imp == kobjc_front_end.miss_imp)
		return;

	if ((imp == (uintptr_t)guess || imp == (uintptr_t)other_guess) &&
	    outlives(cls, guard) && claim(guard, cls)) {
		__atomic_store_n(&guard->imp, &bucket->imp, __ATOMIC_RELEASE);
		__atomic_store_n(&guard->cls, cls, __ATOMIC_RELAXED);
		return;
	}
	/* Among several classes, a guard would be a branch that mispredicts. */
	__atomic_store_n(&guard->key, sel, __ATOMIC_RELAXED);
	__atomic_store_n(&guard->cls, Nil, __ATOMIC_RELAXED);
}
