// SPDX-License-Identifier: MIT
/*
 * The miss path, and every other search for a method. For a class that is
 * initialized, a miss takes no lock and allocates nothing, so it is safe in a
 * signal handler.
 */

#include <errno.h>
#include <sys/single_threaded.h>

#include "core/dispatch/initialize.h"
#include "core/dispatch/offer.h"
#include "core/dispatch/probe.h"
#include "core/dispatch/search.h"
#include "core/kernel/request.h"
#include "core/sidetable/zombie.h"
#include "gnu/class/class.h"
#include "gnu/class/selector.h"
#include "gnu/thread/lock.h"
#include "lookup.h"

static struct kobjc_lookup request_for(Class cls, uintptr_t key, uint32_t flags)
{
	kobjc_require_mapped(cls);
	return (struct kobjc_lookup){
		.header.flags = flags,
		.cls = kobjc_address(cls),
		.selector = key,
		/* Here resolvers are asked at every failure, cached or not. */
		.resolvers_tried = KOBJC_RESOLVERS_ALL,
	};
}

static void unlock_runtime(const int *depth)
{
	if (*depth > 0)
		objc_mutex_unlock(__objc_runtime_mutex);
}

/*
 * The kernel may start a +initialize only for the holder of the runtime mutex, or
 * else the holder could come to wait for it. The holder may also run that same
 * +initialize, so a thread that waits for the mutex keeps asking.
 */
static void run_initializers(struct kobjc_lookup *request)
{
	__attribute__((cleanup(unlock_runtime)))
	const int depth = kobjc_mutex_lock_briefly(__objc_runtime_mutex);

	if (request->header.flags & KOBJC_LOOKUP_NO_START) {
		if (depth > 0)
			request->header.flags &= ~KOBJC_LOOKUP_NO_START;
		kobjc_search(request);
	}
	while (depth > 0 && request->action == KOBJC_ACTION_INITIALIZE) {
		kobjc_call_initialize(request, sel_registerName("initialize"));
		kobjc_search(request);
	}
}

static uintptr_t ask(Class cls, uintptr_t key, uint32_t flags)
{
	struct kobjc_lookup request =
		request_for(cls, key, KOBJC_LOOKUP_INITIALIZE | flags);

	if (!__libc_single_threaded &&
	    !kobjc_mutex_is_mine(__objc_runtime_mutex))
		request.header.flags |= KOBJC_LOOKUP_NO_START;
	kobjc_search(&request);

	for (cls = kobjc_nonmeta(cls);
	     cls && !kobjc_class_is(cls, KOBJC_INFO_MESSAGED);
	     cls = cls->superclass)
		kobjc_class_mark(cls, KOBJC_INFO_MESSAGED);

	while (request.action == KOBJC_ACTION_INITIALIZE)
		run_initializers(&request);
	return request.imp;
}

static IMP find_in_kernel_chain(Class cls, SEL sel, uint32_t flags)
{
	uintptr_t key = kobjc_selector_key(sel), imp;

	if (!kobjc_probe_answer(kobjc_class_table(cls), key, &imp) &&
	    !kobjc_probe_answer(kobjc_private_table(cls), key, &imp)) {
		int saved_errno = errno;

		imp = ask(cls, key, flags);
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
		request_for(cls, kobjc_selector_key(sel), KOBJC_LOOKUP_METHOD);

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
	SEL resolver =
		&kobjc_own_selectors[kobjc_class_is(cls, KOBJC_INFO_META) ?
					     KOBJC_SEL_RESOLVE_CLASS_METHOD :
					     KOBJC_SEL_RESOLVE_INSTANCE_METHOD];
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
