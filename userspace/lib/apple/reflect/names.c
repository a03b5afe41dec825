// SPDX-License-Identifier: MIT
/* Finding classes: by name, and all of them. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "apple/send/class.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "core/kernel/device.h"
#include "core/kernel/list.h"
#include "core/kernel/memo.h"
#include "core/kernel/request.h"

/* A name that this thread's hook is being asked for. */
struct hook_call {
	const char *name;
	struct hook_call *outer;
};

static __thread struct hook_call *hook_calls;

static BOOL find_nothing(const char *name, Class *cls)
{
	(void)name;
	*cls = Nil;
	return NO;
}

static objc_hook_getClass class_hook = find_nothing;

/* @previous is set first: the hook may run at once, on another thread. */
void objc_setHook_getClass(objc_hook_getClass hook,
			   objc_hook_getClass *previous)
{
	objc_hook_getClass seen =
		__atomic_load_n(&class_hook, __ATOMIC_ACQUIRE);

	do {
		*previous = seen;
		kobjc_happens_before(&class_hook);
	} while (!__atomic_compare_exchange_n(&class_hook, &seen, hook, false,
					      __ATOMIC_ACQ_REL,
					      __ATOMIC_ACQUIRE));
}

static void end_hook_call(struct hook_call *call)
{
	hook_calls = call->outer;
}

/* A hook that looks up the name it was given gets Nil, and not itself. */
static Class ask_hook(const char *name)
{
	struct hook_call call
		__attribute__((cleanup(end_hook_call))) = { name, hook_calls };
	objc_hook_getClass hook =
		__atomic_load_n(&class_hook, __ATOMIC_ACQUIRE);
	Class cls = Nil;

	for (struct hook_call *outer = hook_calls; outer; outer = outer->outer)
		if (!strcmp(outer->name, name))
			return Nil;

	hook_calls = &call;
	kobjc_happens_after(&class_hook);
	return hook(name, &cls) ? cls : Nil;
}

static Class ask_kernel(const char *name)
{
	struct kobjc_get_class request = {
		.header.flags = KOBJC_GET_CLASS_BY_NAME,
		.subject = kobjc_address(name),
	};
	int error = kobjc_request(GET_CLASS, &request);

	if (error == -ENOENT)
		return Nil;
	/* No class has a name that is over the limit. */
	if (request.header.limit == KOBJC_LIMIT_NAME &&
	    strlen(name) > request.header.culprit)
		return Nil;

	kobjc_die_on(error, &request.header, "realize a class");
	kobjc_class_learn(&request.info);
	return kobjc_pointer(request.info.cls);
}

Class objc_getClass(const char *name)
{
	struct kobjc_memo_query query = { KOBJC_MEMO_CLASS, name, 0, 0 };
	void *cls;

	if (!name)
		return Nil;

	query.key_size = strlen(name);
	if (!kobjc_memo_get(&query, &cls)) {
		cls = ask_kernel(name);
		kobjc_memo_put(&query, cls);
	}
	return cls ? cls : ask_hook(name);
}

/*
 * gdb calls this as it parses a breakpoint's condition, which it does as soon as
 * the library is mapped, before relocation and constructors.
 */
Class objc_lookUpClass(const char *name)
{
	return kobjc_front_end.miss_imp ? objc_getClass(name) : Nil;
}

Class objc_getRequiredClass(const char *name)
{
	Class cls = objc_getClass(name);

	if (!cls)
		kobjc_fatal("required class %s is not defined",
			    name ? name : "(null)");
	return cls;
}

Class objc_getMetaClass(const char *name)
{
	return object_getClass((id)objc_getClass(name));
}

int objc_getClassList(Class *buffer, int capacity)
{
	struct kobjc_list request = {
		.items = kobjc_address((void *)buffer),
		.kind = KOBJC_LIST_CLASSES,
		.count = buffer && capacity > 0 ? capacity : 0,
	};

	kobjc_request_or_die(LIST, &request, "list the classes");
	return (int)request.count;
}

Class *objc_copyClassList(unsigned int *count)
{
	return (Class *)kobjc_copy_list(KOBJC_LIST_CLASSES, Nil, count);
}
