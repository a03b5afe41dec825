// SPDX-License-Identifier: MIT
/*
 * A class's own methods. This ABI chains their lists to the class, newest first.
 * Which of them a message runs is for the kernel to say.
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/vector.h"
#include "core/dispatch/method.h"
#include "core/kernel/request.h"
#include "gnu/class/class.h"
#include "gnu/loader/define.h"
#include "gnu/thread/lock.h"
#include "method-list.h"

#define METHODS_PER_LIST 32

/* The kernel must know of a method before anyone can change it. */
static void require_realized(Class cls)
{
	struct kobjc_get_class request = { .subject = kobjc_address(cls) };

	if (kobjc_class_is(kobjc_nonmeta(cls), KOBJC_INFO_MESSAGED))
		return;
	kobjc_require_mapped(cls);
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

/* Takes over @types if it succeeds. */
static bool add_method(Class cls, const char *name, IMP imp, char *types)
{
	struct kobjc_add_method request = {
		.cls = kobjc_address(cls),
		.selector = kobjc_address(name),
		.imp = (uintptr_t)imp,
	};
	struct kobjc_method_list *list;
	Method method;

	KOBJC_HOLD(kobjc_table_lock);
	list = open_list(cls);
	method = &list->methods[list->count];
	*method = (struct objc_method){ name, types, imp };
	request.method = kobjc_address(method);
	if (!kobjc_add_method(&request) || request.existing)
		return false;

	list->count++;
	if (kobjc_class_is(cls, KOBJC_INFO_META))
		kobjc_note_class_method(cls, method);
	return true;
}

BOOL class_addMethod(Class cls, SEL sel, IMP imp, const char *types)
{
	char *copy;

	if (!cls || !sel || !imp || !types || !*types)
		return false;

	kobjc_require_mapped(cls);
	sel = sel_registerTypedName(sel_getName(sel), types);
	copy = kobjc_must(strdup(types));
	if (add_method(cls, sel->name, imp, copy))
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
