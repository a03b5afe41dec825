// SPDX-License-Identifier: MIT
/*
 * Zeroing weak references. A weak variable is written only with the stripes of
 * its old and its new value locked, so under the lock of what it holds, it
 * keeps that value and the object keeps its memory.
 */
#include <objc/objc-arc.h>

#include "extras.h"
#include "lifetime.h"
#include "message.h"
#include "stripe.h"
#include "strong.h"

#define PLAIN_LOAD                                        \
	(KOBJC_PLAIN(RETAIN) | KOBJC_PLAIN(RETAIN_WEAK) | \
	 KOBJC_PLAIN(TRY_RETAIN))
#define PLAIN_STORE (KOBJC_PLAIN(ALLOWS_WEAK) | KOBJC_PLAIN(IS_DEALLOCATING))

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

/* Returns the place of @location among the first few, or NULL. */
static id **find_referrer(struct kobjc_extras *extras, id *location)
{
	for (int i = 0; i < KOBJC_FEW_REFERRERS; i++)
		if (extras->referrers[i] == location)
			return &extras->referrers[i];
	return NULL;
}

static void add_referrer(id obj, id *location)
{
	struct kobjc_extras *extras = kobjc_make_extras(obj);
	id **place = find_referrer(extras, NULL);

	if (place)
		*place = location;
	else
		kobjc_dict_set(&extras->more_referrers, location, location);
}

/* A variable that the program has copied bit for bit is not listed. */
static void remove_referrer(id obj, id *location)
{
	struct kobjc_extras *extras = kobjc_find_extras(obj);
	id **place;

	if (!extras)
		return;
	place = find_referrer(extras, location);
	if (place)
		*place = NULL;
	else
		kobjc_dict_set(&extras->more_referrers, location, NULL);
	kobjc_tidy_extras(obj, extras);
}

/* NSObject's methods only refuse a dying object, and so does the caller. */
static bool allows_weak_reference(id obj)
{
	SEL sel = @selector(allowsWeakReference);

	return kobjc_is_plain(kobjc_isa(obj), PLAIN_STORE) ||
	       !kobjc_optional_method(obj, sel) || KOBJC_SEND(BOOL)(obj, sel);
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
		remove_referrer(old, location);
	if (obj && (kobjc_count_mark(obj, KOBJC_COUNT_WEAK) &
		    KOBJC_COUNT_DEALLOCATING))
		stored = nil;
	if (stored)
		add_referrer(stored, location);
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

static bool is_plain_imp(IMP imp, enum kobjc_plain method)
{
	return (uintptr_t)imp == kobjc_front_end.plain_methods[method].imp;
}

/* For a borrowed @obj, whose last reference may be gone. */
static id retain_if_alive(id obj)
{
	SEL sel = @selector(retainWeakReference);
	IMP imp = kobjc_optional_method(obj, sel);

	if (!imp || is_plain_imp(imp, KOBJC_PLAIN_RETAIN_WEAK)) {
		sel = @selector(_tryRetain);
		imp = kobjc_optional_method(obj, sel);
	}
	if (imp && !is_plain_imp(imp, KOBJC_PLAIN_TRY_RETAIN))
		return KOBJC_SEND(BOOL)(obj, sel) ? obj : nil;
	if (!_objc_rootTryRetain(obj))
		return nil;
	/* The caller's -release will be seen, so its -retain must be too. */
	objc_retain(obj);
	_objc_rootRelease(obj);
	return obj;
}

__attribute__((noinline)) static id load_under_lock(id *location)
{
	struct kobjc_stripe *stripe;
	id obj = lock_referent(location, &stripe);

	if (!obj)
		return nil;
	if (!kobjc_is_plain(kobjc_isa(obj), PLAIN_LOAD))
		return kobjc_borrow_and_unlock(stripe, obj, retain_if_alive);
	if (!kobjc_count_up(obj, KOBJC_COUNT_DEALLOCATING))
		obj = nil;
	kobjc_unlock_stripe(stripe);
	return obj;
}

/* An object whose count this thread owns needs no lock: see bias.h. */
id objc_loadWeakRetained(id *location)
{
	id obj = read_variable(location);
	bool is_retained;

	if (!obj)
		return nil;
	if (!kobjc_begin_hazard(obj))
		return load_under_lock(location);
	is_retained = kobjc_is_plain(kobjc_stored_isa(obj), PLAIN_LOAD) &&
		      kobjc_count_up_biased(obj, KOBJC_COUNT_DEALLOCATING);
	kobjc_end_hazard();
	return kobjc_likely(is_retained) ? obj : load_under_lock(location);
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
	add_referrer(obj, to);
	if (!keep_source) {
		remove_referrer(obj, from);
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
	struct kobjc_extras *extras = kobjc_find_extras(obj);

	if (extras) {
		for (int i = 0; i < KOBJC_FEW_REFERRERS; i++) {
			if (extras->referrers[i])
				clear_variable(extras->referrers[i]);
			extras->referrers[i] = NULL;
		}
		kobjc_dict_drain(&extras->more_referrers, clear_variable);
		kobjc_tidy_extras(obj, extras);
	}
	kobjc_await_loans(stripe, obj);
	kobjc_unlock_stripe(stripe);
	kobjc_await_hazard(obj);
}
