// SPDX-License-Identifier: MIT
/* The protocols of classes, and the methods of protocols. */

#include <stdlib.h>
#include <string.h>

#include "common/protocol/protocol.h"
#include "core/base/storage.h"
#include "gnu/class/class.h"
#include "gnu/class/selector.h"
#include "gnu/thread/lock.h"
#include "protocol.h"

void kobjc_protocol_enter(Protocol *protocol)
{
	if ((uintptr_t)protocol->isa != KOBJC_PROTOCOL_VERSION)
		return;

	/* A reader that finds it must find objects among its parents. */
	protocol->isa = kobjc_protocol_class;
	kobjc_protocols_enter(protocol->protocols);
	if (kobjc_protocol_publish(protocol)) {
		kobjc_note_description_types(protocol->instance_methods);
		kobjc_note_description_types(protocol->class_methods);
	}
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

KOBJC_EXPORT const char *protocol_getName(const Protocol *protocol)
{
	return kobjc_is_protocol(protocol) ? protocol->name : NULL;
}

KOBJC_EXPORT BOOL class_conformsToProtocol(Class cls, const Protocol *protocol)
{
	const struct kobjc_protocol_list *list =
		kobjc_is_protocol(protocol) ? protocols_of(cls) : NULL;

	while (list && !kobjc_protocols_include(list, protocol->name))
		list = list->next;
	return !!list;
}

KOBJC_EXPORT BOOL class_addProtocol(Class cls, Protocol *protocol)
{
	struct kobjc_protocol_list *list;

	if (!cls || !kobjc_is_protocol(protocol))
		return false;

	KOBJC_HOLD(kobjc_table_lock);
	if (class_conformsToProtocol(cls, protocol))
		return false;
	list = kobjc_class_calloc(cls, sizeof(*list) + sizeof(void *));
	list->count = 1;
	list->protocols[0] = protocol;
	kobjc_class_add_protocols(cls, list);
	return true;
}

KOBJC_EXPORT void *class_copyProtocolList(Class cls, unsigned int *count)
{
	struct kobjc_vector result = {};

	for (const struct kobjc_protocol_list *list = protocols_of(cls); list;
	     list = list->next)
		kobjc_collect_protocols(&result, list);
	return kobjc_vector_finish(&result, count);
}

/* This ABI has no place for a protocol's optional methods. */
static const struct kobjc_description_list *
methods_of(const Protocol *protocol, bool required, bool instance)
{
	if (!required || !kobjc_is_protocol(protocol))
		return NULL;
	return instance ? protocol->instance_methods : protocol->class_methods;
}

static struct objc_method_description describe(SEL declared)
{
	return (struct objc_method_description){
		sel_registerTypedName(declared->name, declared->types),
		(char *)declared->types,
	};
}

KOBJC_EXPORT struct objc_method_description
protocol_getMethodDescription(const Protocol *protocol, SEL sel, BOOL required,
			      BOOL instance)
{
	const struct kobjc_description_list *list =
		methods_of(protocol, required, instance);

	for (int i = 0; sel && list && i < list->count; i++)
		if (!strcmp(list->descriptions[i].name, sel_getName(sel)))
			return describe(&list->descriptions[i]);
	return (struct objc_method_description){};
}

KOBJC_EXPORT struct objc_method_description *
protocol_copyMethodDescriptionList(const Protocol *protocol, BOOL required,
				   BOOL instance, unsigned int *count)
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
