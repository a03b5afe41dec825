// SPDX-License-Identifier: MIT
/* What waits for a class of some name: modules come in any order. */

#include <stdlib.h>
#include <string.h>

#include "core/base/dict.h"
#include "core/base/report.h"
#include "define.h"
#include "gnu/class/class.h"
#include "gnu/protocol/protocol.h"
#include "wait.h"

/* A category, some static objects, or with neither a subclass. */
struct waiter {
	struct waiter *older;
	struct objc_category *category;
	const struct kobjc_binary *binary;
	struct kobjc_static_objects *statics;
};

/* From a class's name to its newest waiter. */
static struct kobjc_dict waiters = { .flags = KOBJC_DICT_TEXT };
static size_t waiting_subclasses;

static void give_class(struct kobjc_static_objects *statics, Class cls)
{
	bool are_protocols = !strcmp(cls->name, "Protocol");

	for (id *object = statics->objects; *object; object++) {
		if (are_protocols)
			kobjc_protocol_enter((struct kobjc_protocol *)*object);
		else
			(*object)->isa = cls;
	}
}

static void complete(const struct waiter *waiter, Class cls)
{
	if (waiter->category)
		kobjc_define_category(waiter->category, cls, waiter->binary);
	else if (waiter->statics)
		give_class(waiter->statics, cls);
	else
		waiting_subclasses--;
}

static void await(const char *name, const struct waiter *model)
{
	Class cls = objc_lookUpClass(name);
	struct waiter *waiter;

	if (cls) {
		complete(model, cls);
		return;
	}
	waiter = kobjc_must(malloc(sizeof(*waiter)));
	*waiter = *model;
	waiter->older = kobjc_dict_set(&waiters, name, waiter);
}

void kobjc_await_superclass(Class cls)
{
	if (!cls->superclass_name || kobjc_class_is(cls, KOBJC_INFO_LINKED))
		return;
	waiting_subclasses++;
	await(cls->superclass_name, &(struct waiter){});
}

void kobjc_await_category(struct objc_category *category,
			  const struct kobjc_binary *binary)
{
	/* clang lists a file's protocols in a category of no class at all. */
	kobjc_protocols_enter(category->protocols);
	await(category->class_name,
	      &(struct waiter){ .category = category, .binary = binary });
}

void kobjc_await_statics(struct kobjc_static_objects *statics)
{
	await(statics->class_name, &(struct waiter){ .statics = statics });
}

void kobjc_class_has_come(Class cls)
{
	struct waiter *waiter = kobjc_dict_set(&waiters, cls->name, NULL),
		      *older;

	for (; waiter; waiter = older) {
		older = waiter->older;
		complete(waiter, cls);
		free(waiter);
	}
}

bool kobjc_superclass_is_awaited(void)
{
	return waiting_subclasses;
}
