// SPDX-License-Identifier: MIT
/*
 * What waits for a class of some name: source files come in any order. Constant
 * objects need only their class. A subclass or a category also needs its ancestors.
 */

#include <stdlib.h>

#include "core/base/dict.h"
#include "define.h"
#include "gnu/class/class.h"
#include "gnu/protocol/protocol.h"
#include "wait.h"

/* It has just one of the last three. */
struct waiter {
	struct waiter *next;
	const struct kobjc_binary *binary;
	Class subclass;
	struct objc_category *category;
	struct kobjc_static_objects *statics;
};

/* From a name to its waiters, newest first: before its class comes, and after. */
static struct kobjc_dict absent = { .flags = KOBJC_DICT_TEXT };
static struct kobjc_dict unlinked = { .flags = KOBJC_DICT_TEXT };
static size_t waiting_subclasses;

static void complete(struct kobjc_batch *batch, const struct waiter *waiter,
		     Class cls);

static void set_isa(struct kobjc_static_objects *statics, Class cls)
{
	for (id *object = statics->objects; *object; object++) {
		if (cls == kobjc_protocol_class)
			kobjc_protocol_enter((Protocol *)*object);
		else
			(*object)->isa = cls;
	}
}

static struct waiter *reverse(struct waiter *list)
{
	struct waiter *reversed = NULL, *next;

	for (; list; list = next) {
		next = list->next;
		list->next = reversed;
		reversed = list;
	}
	return reversed;
}

static void await(struct kobjc_batch *batch, const char *name,
		  const struct waiter *waiter)
{
	Class cls = objc_lookUpClass(name);
	struct waiter *kept;

	if (cls &&
	    (waiter->statics || kobjc_class_is(cls, KOBJC_INFO_LINKED))) {
		complete(batch, waiter, cls);
		return;
	}
	kept = kobjc_must(malloc(sizeof(*kept)));
	*kept = *waiter;
	kept->next = kobjc_dict_set(cls ? &unlinked : &absent, name, kept);
}

static void retry(struct kobjc_batch *batch, struct waiter *list, Class cls)
{
	for (struct waiter *next; list; list = next) {
		next = list->next;
		await(batch, cls->name, list);
		free(list);
	}
}

static void complete(struct kobjc_batch *batch, const struct waiter *waiter,
		     Class cls)
{
	Class subclass = waiter->subclass;

	if (waiter->statics) {
		set_isa(waiter->statics, cls);
	} else if (waiter->category) {
		kobjc_define_category(batch, waiter->category, cls,
				      waiter->binary);
	} else {
		waiting_subclasses--;
		kobjc_define_class(batch, subclass, cls, waiter->binary);
		retry(batch,
		      reverse(kobjc_dict_set(&unlinked, subclass->name, NULL)),
		      subclass);
	}
}

void kobjc_await_superclass(struct kobjc_batch *batch, Class cls,
			    const struct kobjc_binary *binary)
{
	struct waiter waiter = { .binary = binary, .subclass = cls };

	waiting_subclasses++;
	if (cls->superclass_name)
		await(batch, cls->superclass_name, &waiter);
	else
		complete(batch, &waiter, NULL);
}

void kobjc_await_category(struct kobjc_batch *batch,
			  struct objc_category *category,
			  const struct kobjc_binary *binary)
{
	/* clang lists a file's protocols in a category of no class at all. */
	kobjc_protocols_enter(category->protocols);
	await(batch, category->class_name,
	      &(struct waiter){ .binary = binary, .category = category });
}

void kobjc_await_statics(struct kobjc_static_objects *statics)
{
	await(NULL, statics->class_name,
	      &(struct waiter){ .statics = statics });
}

/* As on GCC's library, categories that came before their class attach newest first. */
void kobjc_resolve_waiters(struct kobjc_batch *batch, Class cls)
{
	retry(batch, kobjc_dict_set(&absent, cls->name, NULL), cls);
}

bool kobjc_superclass_is_awaited(void)
{
	return waiting_subclasses;
}
