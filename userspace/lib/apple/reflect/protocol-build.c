// SPDX-License-Identifier: MIT
/* Protocols on the heap: those made at run time, and clones of a plug-in's. */
#include <stdlib.h>
#include <string.h>

#include "class.h"
#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/storage.h"
#include "declarations.h"
#include "property.h"
#include "protocol-build.h"

/* Makes room for one more entry. Every kind of list has a one-word header. */
static void *grow(void *list, size_t count, size_t entry_size)
{
	return kobjc_must(
		realloc(list, sizeof(uint64_t) + (count + 1) * entry_size));
}

static char *copy_text(const char *text)
{
	return kobjc_must(strdup(text ? text : ""));
}

static struct kobjc_protocol *new_protocol(const char *name)
{
	struct kobjc_protocol *protocol =
		kobjc_must(calloc(1, sizeof(*protocol)));

	protocol->isa = &kobjc_protocol_class;
	protocol->name = copy_text(name);
	protocol->size = sizeof(*protocol);
	return protocol;
}

void kobjc_append_parent(struct kobjc_protocol *protocol,
			 struct kobjc_protocol *parent)
{
	struct kobjc_protocol_list *list = protocol->protocols;
	uint64_t count = list ? list->count : 0;

	list = grow(list, count, sizeof(void *));
	list->count = count + 1;
	list->protocols[count] = parent;
	protocol->protocols = list;
}

static void append_method(struct kobjc_protocol *protocol,
			  enum kobjc_method_kind kind, const char *name,
			  const char *types)
{
	struct kobjc_method_list **field = kobjc_methods_field(protocol, kind);
	struct kobjc_method_list *list = *field;
	uint32_t count = list ? list->count : 0;

	list = grow(list, count, sizeof(list->methods[0]));
	list->entry_size = sizeof(list->methods[0]);
	list->count = count + 1;
	list->methods[count].name = copy_text(name);
	list->methods[count].types = copy_text(types);
	list->methods[count].imp = NULL;
	*field = list;
}

static void append_property(struct kobjc_protocol *protocol, bool instance,
			    const char *name, const char *attributes)
{
	struct kobjc_property_list **field =
		instance ? &protocol->instance_properties :
			   &protocol->class_properties;
	struct kobjc_property_list *list = *field;
	uint32_t count = list ? list->count : 0;

	list = grow(list, count, sizeof(list->properties[0]));
	list->entry_size = sizeof(list->properties[0]);
	list->count = count + 1;
	list->properties[count].name = copy_text(name);
	list->properties[count].attributes = copy_text(attributes);
	*field = list;
}

static void clone_methods(struct kobjc_protocol *clone,
			  struct kobjc_protocol *original)
{
	const char **extended = kobjc_extended_types(original);
	struct kobjc_vector copies = {};

	for (int kind = 0; kind < KOBJC_METHOD_KINDS; kind++) {
		const struct kobjc_method_list *list =
			*kobjc_methods_field(original, kind);

		for (uint32_t i = 0; list && i < list->count; i++) {
			append_method(clone, kind, list->methods[i].name,
				      list->methods[i].types);
			if (extended)
				kobjc_vector_add(&copies,
						 copy_text(*extended++));
		}
	}
	clone->extended_method_types = kobjc_vector_finish(&copies, NULL);
}

static void clone_properties(struct kobjc_protocol *clone,
			     const struct kobjc_protocol *original,
			     bool instance)
{
	const struct kobjc_property_list *list =
		kobjc_protocol_properties(original, instance);

	for (uint32_t i = 0; list && i < list->count; i++)
		append_property(clone, instance, list->properties[i].name,
				list->properties[i].attributes);
}

struct kobjc_protocol *kobjc_clone_protocol(struct kobjc_protocol *original)
{
	struct kobjc_protocol *clone = new_protocol(original->name);

	clone_methods(clone, original);
	clone_properties(clone, original, true);
	clone_properties(clone, original, false);
	return clone;
}

Protocol *objc_allocateProtocol(const char *name)
{
	struct kobjc_protocol *protocol;

	if (!name || objc_getProtocol(name))
		return nil;
	protocol = new_protocol(name);
	protocol->flags = KOBJC_PROTOCOL_CONSTRUCTING;
	return (Protocol *)protocol;
}

/* Warns, in the name of the API's @function, about a registered protocol. */
static bool may_change(Protocol *protocol, const char *function)
{
	if (!protocol)
		return false;
	if (kobjc_is_unregistered(kobjc_protocol(protocol)))
		return true;
	kobjc_report("%s: protocol %s is already registered", function,
		     protocol_getName(protocol));
	return false;
}

void objc_registerProtocol(Protocol *protocol)
{
	KOBJC_HOLD(kobjc_edit_lock);
	if (!may_change(protocol, __func__))
		return;
	__atomic_store_n(&kobjc_protocol(protocol)->flags, 0, __ATOMIC_RELEASE);
	if (!kobjc_protocol_publish(kobjc_protocol(protocol)))
		kobjc_report("%s: another protocol keeps the name %s", __func__,
			     protocol_getName(protocol));
}

void protocol_addMethodDescription(Protocol *protocol, SEL sel,
				   const char *types, BOOL required,
				   BOOL instance)
{
	KOBJC_HOLD(kobjc_edit_lock);
	if (sel && may_change(protocol, __func__))
		append_method(kobjc_protocol(protocol),
			      kobjc_method_kind(required, instance),
			      sel_getName(sel), types);
}

/* A parent is finished before its child, so inheritance has no cycles. */
void protocol_addProtocol(Protocol *protocol, Protocol *parent)
{
	KOBJC_HOLD(kobjc_edit_lock);
	if (!parent || !may_change(protocol, __func__))
		return;
	if (kobjc_is_unregistered(kobjc_protocol(parent))) {
		kobjc_report("%s: parent protocol %s is not registered",
			     __func__, protocol_getName(parent));
		return;
	}
	kobjc_append_parent(kobjc_protocol(protocol), kobjc_protocol(parent));
}

void protocol_addProperty(Protocol *protocol, const char *name,
			  const objc_property_attribute_t *attributes,
			  unsigned int count, BOOL required, BOOL instance)
{
	char *text;

	KOBJC_HOLD(kobjc_edit_lock);
	if (!name || !required || !may_change(protocol, __func__))
		return;
	text = kobjc_join_attributes(attributes, count);
	append_property(kobjc_protocol(protocol), instance, name, text);
	free(text);
}

BOOL class_addProtocol(Class cls, Protocol *protocol)
{
	struct kobjc_protocol_list *list;

	if (!cls || !protocol || !kobjc_class_try_realize(cls))
		return NO;

	KOBJC_HOLD(kobjc_edit_lock);
	if (class_conformsToProtocol(cls, protocol))
		return NO;
	list = kobjc_storage_alloc(sizeof(*list) + sizeof(void *));
	list->count = 1;
	list->protocols[0] = kobjc_protocol(protocol);
	return kobjc_class_give_list(cls, KOBJC_LIST_PROTOCOLS, list);
}
