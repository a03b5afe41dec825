// SPDX-License-Identifier: MIT
/*
 * A class's own methods. This ABI chains their lists to the class, newest first.
 * Which of them a message runs is for the kernel to say.
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/vector.h"
#include "core/kernel/request.h"
#include "gnu/class/class.h"
#include "gnu/loader/map.h"
#include "gnu/thread/lock.h"
#include "method-list.h"

#define METHODS_PER_LIST 32
/* In a class with more, a request costs less than comparing their names. */
#define MAX_COMPARED 512

/* The kernel must know of a method before anyone can change it. */
static void require_realized(Class cls)
{
	struct kobjc_get_class request = { .subject = kobjc_address(cls) };

	if (kobjc_class_is(kobjc_nonmeta(cls), KOBJC_INFO_MESSAGED))
		return;
	kobjc_prepare_request(cls, NULL);
	kobjc_request_or_die(GET_CLASS, &request, "realize a class");
}

KOBJC_EXPORT Method *class_copyMethodList(Class cls, unsigned int *count)
{
	struct kobjc_vector result = {};

	if (!cls)
		return (Method *)kobjc_vector_finish(&result, count);
	require_realized(cls);

	KOBJC_HOLD(kobjc_table_lock);
	for (struct kobjc_method_list *list = cls->methods; list;
	     list = list->next)
		for (int i = 0; i < list->count; i++)
			kobjc_vector_add(
				&result,
				&list->methods[list->room ? list->count - 1 - i :
							    i]);
	return (Method *)kobjc_vector_finish(&result, count);
}

enum presence { ABSENT, PRESENT, UNKNOWN };

static enum presence find_own(Class cls, const char *name)
{
	int compared = 0;

	for (struct kobjc_method_list *list = cls->methods; list;
	     list = list->next) {
		compared += list->count;
		if (compared > MAX_COMPARED)
			return UNKNOWN;
		for (int i = 0; i < list->count; i++)
			if (!strcmp(list->methods[i].name, name))
				return PRESENT;
	}
	return ABSENT;
}

/* The newest list of @cls, which has room for one more. */
static struct kobjc_method_list *open_list(Class cls)
{
	struct kobjc_method_list *list = cls->methods;

	if (list && list->count < list->room)
		return list;
	list = kobjc_must(
		calloc(1, sizeof(*list) +
				  METHODS_PER_LIST * sizeof(list->methods[0])));
	list->room = METHODS_PER_LIST;
	kobjc_class_add_methods(cls, list);
	return list;
}

/* Returns false if @cls has such a method, or if the kernel refuses. */
static bool add_now(Class cls, SEL sel, Method method)
{
	struct kobjc_add_method request = {
		.cls = kobjc_address(cls),
		.imp = (uintptr_t)method->imp,
		.method = kobjc_address(method),
	};

	kobjc_map_queued();
	if (!kobjc_name_is_unique(sel->name))
		kobjc_selector_make_unique(sel);
	request.selector = kobjc_address(sel->name);
	return !kobjc_warn_on(kobjc_request(ADD_METHOD, &request),
			      &request.header, "add a method") &&
	       !request.existing;
}

/* Takes over @types if it succeeds. The name of @typed lasts for good. */
static bool add_method(Class cls, SEL typed, IMP imp, char *types)
{
	struct kobjc_method_list *list;
	enum presence presence;
	Method method;

	KOBJC_HOLD(kobjc_table_lock);
	kobjc_require_ancestors(cls);
	presence = find_own(cls, typed->name);
	if (presence == PRESENT)
		return false;
	list = open_list(cls);
	method = &list->methods[list->count];
	*method = (struct objc_method){ typed->name, types, imp };

	if (!kobjc_class_is(kobjc_nonmeta(cls), KOBJC_INFO_CACHED) &&
	    presence == ABSENT)
		kobjc_queue_method(cls, method);
	else if (!add_now(cls, typed, method))
		return false;
	list->count++;
	return true;
}

BOOL class_addMethod(Class cls, SEL sel, IMP imp, const char *types)
{
	char *copy;

	if (!cls || !sel || !imp || !types || !*types)
		return false;
	copy = kobjc_must(strdup(types));
	if (add_method(cls, sel_registerTypedName(sel_getName(sel), types), imp,
		       copy))
		return true;
	free(copy);
	return false;
}

void kobjc_free_added_methods(Class cls)
{
	struct kobjc_method_list *list, *next;

	for (list = cls->methods; list; list = next) {
		next = list->next;
		for (int i = 0; i < list->count; i++)
			free((void *)list->methods[i].types);
		free(list);
	}
}
