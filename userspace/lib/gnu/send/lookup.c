// SPDX-License-Identifier: MIT
/* The miss path, and every other search for a method. */

#include <errno.h>

#include "core/dispatch/initialize.h"
#include "core/dispatch/offer.h"
#include "core/dispatch/probe.h"
#include "core/dispatch/search.h"
#include "core/kernel/request.h"
#include "core/sidetable/zombie.h"
#include "gnu/class/class.h"
#include "gnu/loader/map.h"
#include "gnu/thread/lock.h"
#include "lookup.h"

static struct kobjc_lookup request_for(Class cls, SEL sel, uint32_t flags)
{
	return (struct kobjc_lookup){
		.header.flags = flags,
		.cls = kobjc_address(cls),
		.selector = kobjc_prepare_request(cls, sel),
		/* Here resolvers are asked at every failure, cached or not. */
		.resolvers_tried = KOBJC_RESOLVERS_ALL,
	};
}

/* A class is given a table only once it is initialized. */
static bool is_initialized(Class cls)
{
	return kobjc_class_table(cls)->mask ||
	       kobjc_class_table(cls->peer)->mask;
}

static void mark_messaged(Class cls)
{
	if (kobjc_class_is(cls, KOBJC_INFO_MESSAGED))
		return;

	KOBJC_HOLD(kobjc_table_lock);
	kobjc_class_mark_chain(cls, KOBJC_INFO_MESSAGED);
}

/* From here on a change must reach the kernel at once, as must any before it. */
void kobjc_take_table(void *half, const struct kobjc_table *table)
{
	Class cls = kobjc_nonmeta(half);

	if (!kobjc_class_is(cls, KOBJC_INFO_CACHED)) {
		KOBJC_HOLD(kobjc_table_lock);
		kobjc_map_queued();
		kobjc_class_mark_chain(cls, KOBJC_INFO_CACHED);
	}
	kobjc_class_set_table(half, table);
}

/*
 * The mutex comes before the request. The kernel may choose this thread to run
 * a +initialize, and others would wait for it while they hold the mutex.
 */
static uintptr_t ask(Class cls, SEL sel, uint32_t flags)
{
	struct kobjc_lookup request;

	KOBJC_HOLD_RUNTIME(!is_initialized(cls));
	request = request_for(cls, sel, KOBJC_LOOKUP_INITIALIZE | flags);

	for (;;) {
		kobjc_search(&request);
		mark_messaged(kobjc_nonmeta(cls));
		if (request.action != KOBJC_ACTION_INITIALIZE)
			return request.imp;
		kobjc_call_initialize(&request, sel_registerName("initialize"));
		/* It may have opened a bundle. */
		kobjc_prepare_request(cls, NULL);
	}
}

static IMP find_in_kernel_chain(Class cls, SEL sel, uint32_t flags)
{
	uintptr_t key = kobjc_address(kobjc_selector_name(sel)), imp;

	if (!kobjc_probe_answer(kobjc_class_table(cls), key, &imp)) {
		int saved_errno = errno;

		/* This send may be the first use of its selector. */
		key = kobjc_prepare_request(cls, sel);
		if (!kobjc_probe_answer(kobjc_class_table(cls), key, &imp) &&
		    !kobjc_probe_answer(kobjc_private_table(cls), key, &imp))
			imp = ask(cls, sel, flags);
		errno = saved_errno;
	}
	return imp > KOBJC_FORWARD_MARKER ? (IMP)imp : NULL;
}

/* The kernel ends a metaclass's chain at its root, and this ABI at Object. */
static IMP find_imp(Class cls, SEL sel, uint32_t flags)
{
	IMP imp;

	if (kobjc_keeps_zombies() && kobjc_is_zombie_class(cls))
		return (IMP)(void *)kobjc_zombie_method;
	imp = find_in_kernel_chain(cls, sel, flags);
	if (imp || !kobjc_class_is(cls, KOBJC_INFO_META))
		return imp;
	return find_in_kernel_chain(kobjc_object_class, sel,
				    KOBJC_LOOKUP_QUESTION);
}

IMP kobjc_find_imp(Class cls, SEL sel)
{
	return find_imp(cls, sel, KOBJC_LOOKUP_QUESTION);
}

IMP kobjc_find_imp_to_send(Class cls, SEL sel)
{
	return find_imp(cls, sel, 0);
}

static Method find_method_in_kernel_chain(Class cls, SEL sel)
{
	struct kobjc_lookup request =
		request_for(cls, sel, KOBJC_LOOKUP_METHOD);

	kobjc_search(&request);
	return kobjc_pointer(request.method);
}

Method kobjc_find_method(Class cls, SEL sel)
{
	Method method = find_method_in_kernel_chain(cls, sel);

	if (method || !kobjc_class_is(cls, KOBJC_INFO_META))
		return method;
	return find_method_in_kernel_chain(kobjc_object_class, sel);
}

bool kobjc_resolve(id subject, Class cls, SEL sel)
{
	static struct objc_selector resolvers[] = {
		{ .name = "resolveInstanceMethod:" },
		{ .name = "resolveClassMethod:" },
	};
	SEL resolver = &resolvers[kobjc_class_is(cls, KOBJC_INFO_META)];
	/* A mock may have given it the metaclass of another. */
	Class receiver = subject && kobjc_class_is(cls, KOBJC_INFO_META) &&
					 kobjc_class_is((Class)subject,
							KOBJC_INFO_CLASS) ?
				 (Class)subject :
				 kobjc_nonmeta(cls);
	BOOL (*resolve)(Class self, SEL sel, SEL wanted) =
		(void *)kobjc_find_optional_imp(receiver->isa, resolver);

	return resolve && resolve(receiver, resolver, sel);
}
