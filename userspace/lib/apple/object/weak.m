// SPDX-License-Identifier: MIT
/*
 * Zeroing weak references. A weak variable is written only with the stripes of
 * its old and its new value locked, so under the lock of what it holds, it
 * keeps that value and the object keeps its memory.
 */
#include <objc/objc-arc.h>

#include "count.h"
#include "lifetime.h"
#include "message.h"
#include "stripe.h"

static id read_variable(id *location)
{
	return (id)__atomic_load_n((void **)location, __ATOMIC_ACQUIRE);
}

static void write_variable(id *location, id obj)
{
	__atomic_store_n((void **)location, (void *)obj, __ATOMIC_RELEASE);
}

/* Returns what @location holds, and unless that is nil, its locked stripe. */
static inline id lock_referent(id *location, struct kobjc_stripe **stripe)
{
	id obj;

	while ((obj = read_variable(location))) {
		*stripe = kobjc_lock_stripe(obj);
		if (kobjc_likely(read_variable(location) == obj))
			break;
		kobjc_unlock_stripe(*stripe);
	}
	return obj;
}

static void set_referrer(id obj, id *location, bool refers)
{
	kobjc_dicts_set(&kobjc_stripe_of(obj)->referrers, obj, location,
			refers ? location : NULL);
}

static bool allows_weak_reference(id obj)
{
	SEL sel = @selector(allowsWeakReference);

	return !kobjc_optional_method(obj, sel) || KOBJC_SEND(BOOL)(obj, sel);
}

id objc_storeWeak(id *location, id obj)
{
	id old;

	if (obj && !allows_weak_reference(obj))
		obj = nil;
	for (;;) {
		old = read_variable(location);
		if (!old && !obj)
			return nil;
		/* Two stores to an empty variable meet at its own stripe. */
		kobjc_lock_stripes(old ?: (id)location, obj ?: old);
		if (read_variable(location) == old)
			break;
		kobjc_unlock_stripes(old ?: (id)location, obj ?: old);
	}

	id stored = obj;

	if (old)
		set_referrer(old, location, false);
	if (obj && (kobjc_count_mark(obj, KOBJC_COUNT_WEAK) &
		    KOBJC_COUNT_DEALLOCATING))
		stored = nil;
	if (stored)
		set_referrer(stored, location, true);
	write_variable(location, stored);
	kobjc_unlock_stripes(old ?: (id)location, obj ?: old);
	return stored;
}

id objc_initWeak(id *location, id obj)
{
	*location = nil;
	return objc_storeWeak(location, obj);
}

id objc_initWeakOrNil(id *location, id obj)
{
	return objc_initWeak(location, obj);
}

id objc_storeWeakOrNil(id *location, id obj)
{
	return objc_storeWeak(location, obj);
}

void objc_destroyWeak(id *location)
{
	objc_storeWeak(location, nil);
}

/* For a borrowed @obj, whose last reference may be gone. */
static id retain_if_alive(id obj)
{
	SEL sel = @selector(retainWeakReference);
	IMP imp = kobjc_optional_method(obj, sel);

	if (!imp || imp == kobjc_plain_retain_weak) {
		sel = @selector(_tryRetain);
		imp = kobjc_optional_method(obj, sel);
	}
	if (imp && imp != kobjc_plain_try_retain)
		return KOBJC_SEND(BOOL)(obj, sel) ? obj : nil;
	if (!_objc_rootTryRetain(obj))
		return nil;
	/* The caller's -release will be seen, so its -retain must be too. */
	objc_retain(obj);
	_objc_rootRelease(obj);
	return obj;
}

id objc_loadWeakRetained(id *location)
{
	struct kobjc_stripe *stripe;
	id obj = lock_referent(location, &stripe);

	if (!obj)
		return nil;
	if (!kobjc_has_method(obj, @selector(retain), kobjc_plain_retain) ||
	    !kobjc_has_method(obj, @selector(retainWeakReference),
			      kobjc_plain_retain_weak) ||
	    !kobjc_has_method(obj, @selector(_tryRetain),
			      kobjc_plain_try_retain))
		return kobjc_borrow_and_unlock(stripe, obj, retain_if_alive);
	if (!kobjc_count_up(obj, KOBJC_COUNT_DEALLOCATING))
		obj = nil;
	kobjc_unlock_stripe(stripe);
	return obj;
}

id objc_loadWeak(id *location)
{
	return objc_autorelease(objc_loadWeakRetained(location));
}

static void copy_variable(id *to, id *from, bool keep_source)
{
	struct kobjc_stripe *stripe;
	id obj = lock_referent(from, &stripe);

	write_variable(to, obj);
	if (!obj)
		return;
	set_referrer(obj, to, true);
	if (!keep_source) {
		set_referrer(obj, from, false);
		write_variable(from, nil);
	}
	kobjc_unlock_stripe(stripe);
}

void objc_copyWeak(id *to, id *from)
{
	copy_variable(to, from, true);
}

void objc_moveWeak(id *to, id *from)
{
	copy_variable(to, from, false);
}

static void clear_variable(void *location)
{
	write_variable(location, nil);
}

void kobjc_clear_weak_references(id obj)
{
	struct kobjc_stripe *stripe = kobjc_lock_stripe(obj);
	struct kobjc_dict referrers = kobjc_dicts_take(&stripe->referrers, obj);

	kobjc_dict_drain(&referrers, clear_variable);
	kobjc_await_loans(stripe, obj);
	kobjc_unlock_stripe(stripe);
}
