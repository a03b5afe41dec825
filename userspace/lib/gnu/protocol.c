// SPDX-License-Identifier: MIT
/*
 * Protocols. Each source file has its own copy of those that it uses, so they
 * are compared by name. The first of a name is the one that is found by it.
 */

#include <stdlib.h>
#include <string.h>

#include "class.h"
#include "core/base/vector.h"
#include "lock.h"
#include "names.h"
#include "protocol.h"
#include "selector.h"

struct objc_method_description {
	SEL name;
	const char *types;
};

static struct kobjc_names protocols;
/* The same protocols, oldest first. */
static struct kobjc_vector protocol_list;
static Class protocol_class;

void kobjc_protocol_enter(struct kobjc_protocol *protocol)
{
	struct kobjc_name *entry;

	if ((uintptr_t)protocol->isa != KOBJC_PROTOCOL_VERSION)
		return;
	if (!protocol_class)
		protocol_class = objc_lookUpClass("Protocol");
	protocol->isa = protocol_class;

	entry = kobjc_names_enter(&protocols, protocol->name);
	if (!entry->value) {
		kobjc_name_set(entry, protocol);
		kobjc_vector_add(&protocol_list, protocol);
		kobjc_note_description_types(protocol->instance_methods);
		kobjc_note_description_types(protocol->class_methods);
	}
	kobjc_protocols_enter(protocol->parents);
}

void kobjc_protocols_enter(const struct kobjc_protocol_list *list)
{
	for (size_t i = 0; list && i < list->count; i++)
		kobjc_protocol_enter(list->protocols[i]);
}

void kobjc_class_add_protocols(Class cls, struct kobjc_protocol_list *list)
{
	if (!list)
		return;
	list->next = cls->protocols;
	__atomic_store_n(&cls->protocols, list, __ATOMIC_RELEASE);
}

static const struct kobjc_protocol_list *protocols_of(Class cls)
{
	return cls ? __atomic_load_n(&cls->protocols, __ATOMIC_ACQUIRE) : NULL;
}

static bool is_protocol(const struct kobjc_protocol *protocol)
{
	return protocol && protocol->isa == protocol_class;
}

KOBJC_EXPORT struct kobjc_protocol *objc_getProtocol(const char *name)
{
	return name ? kobjc_names_get(&protocols, name) : NULL;
}

KOBJC_EXPORT void *objc_copyProtocolList(unsigned int *count)
{
	struct kobjc_vector result = {};

	KOBJC_HOLD(kobjc_table_lock);
	for (unsigned int i = 0; i < protocol_list.count; i++)
		kobjc_vector_add(&result, protocol_list.items[i]);
	return kobjc_vector_finish(&result, count);
}

KOBJC_EXPORT const char *protocol_getName(const struct kobjc_protocol *protocol)
{
	return is_protocol(protocol) ? protocol->name : NULL;
}

KOBJC_EXPORT BOOL protocol_isEqual(const struct kobjc_protocol *a,
				   const struct kobjc_protocol *b)
{
	return a == b ||
	       (is_protocol(a) && is_protocol(b) && !strcmp(a->name, b->name));
}

/* Whether a protocol in the chain of lists is, or inherits, @wanted. */
static bool includes(const struct kobjc_protocol_list *list,
		     const struct kobjc_protocol *wanted)
{
	for (; list; list = list->next)
		for (size_t i = 0; i < list->count; i++)
			if (protocol_isEqual(list->protocols[i], wanted) ||
			    includes(list->protocols[i]->parents, wanted))
				return true;
	return false;
}

KOBJC_EXPORT BOOL
protocol_conformsToProtocol(const struct kobjc_protocol *protocol,
			    const struct kobjc_protocol *other)
{
	return (protocol && protocol_isEqual(protocol, other)) ||
	       (is_protocol(protocol) && includes(protocol->parents, other));
}

KOBJC_EXPORT BOOL
class_conformsToProtocol(Class cls, const struct kobjc_protocol *protocol)
{
	return is_protocol(protocol) && includes(protocols_of(cls), protocol);
}

KOBJC_EXPORT BOOL class_addProtocol(Class cls, struct kobjc_protocol *protocol)
{
	struct kobjc_protocol_list *list;

	if (!cls || !is_protocol(protocol))
		return false;

	KOBJC_HOLD(kobjc_table_lock);
	if (includes(cls->protocols, protocol))
		return false;
	list = kobjc_must(malloc(sizeof(*list) + sizeof(void *)));
	list->count = 1;
	list->protocols[0] = protocol;
	kobjc_class_add_protocols(cls, list);
	return true;
}

static void *copy_protocols(const struct kobjc_protocol_list *list,
			    unsigned int *count)
{
	struct kobjc_vector result = {};

	for (; list; list = list->next)
		for (size_t i = 0; i < list->count; i++)
			kobjc_vector_add(&result, list->protocols[i]);
	return kobjc_vector_finish(&result, count);
}

KOBJC_EXPORT void *class_copyProtocolList(Class cls, unsigned int *count)
{
	return copy_protocols(protocols_of(cls), count);
}

KOBJC_EXPORT void *
protocol_copyProtocolList(const struct kobjc_protocol *protocol,
			  unsigned int *count)
{
	return copy_protocols(is_protocol(protocol) ? protocol->parents : NULL,
			      count);
}

/* This ABI has no place for a protocol's optional methods. */
static const struct kobjc_description_list *
methods_of(const struct kobjc_protocol *protocol, bool required, bool instance)
{
	if (!required || !is_protocol(protocol))
		return NULL;
	return instance ? protocol->instance_methods : protocol->class_methods;
}

static struct objc_method_description describe(SEL declared)
{
	return (struct objc_method_description){
		sel_registerTypedName(declared->name, declared->types),
		declared->types,
	};
}

KOBJC_EXPORT struct objc_method_description
protocol_getMethodDescription(const struct kobjc_protocol *protocol, SEL sel,
			      BOOL required, BOOL instance)
{
	const struct kobjc_description_list *list =
		methods_of(protocol, required, instance);

	for (int i = 0; sel && list && i < list->count; i++)
		if (!strcmp(list->descriptions[i].name, sel_getName(sel)))
			return describe(&list->descriptions[i]);
	return (struct objc_method_description){};
}

KOBJC_EXPORT struct objc_method_description *
protocol_copyMethodDescriptionList(const struct kobjc_protocol *protocol,
				   BOOL required, BOOL instance,
				   unsigned int *count)
{
	const struct kobjc_description_list *list =
		methods_of(protocol, required, instance);
	struct objc_method_description *descriptions;

	if (count)
		*count = list ? list->count : 0;
	if (!list)
		return NULL;

	descriptions = kobjc_must(
		calloc((size_t)list->count + 1, sizeof(*descriptions)));
	for (int i = 0; i < list->count; i++)
		descriptions[i] = describe(&list->descriptions[i]);
	return descriptions;
}
