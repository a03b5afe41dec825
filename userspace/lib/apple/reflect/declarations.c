// SPDX-License-Identifier: MIT
/* What a protocol declares: its methods and its properties. */
#include "declarations.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/report.h"
#include "property.h"

#define HAS_FIELD(protocol, field) \
	((protocol)->size > offsetof(struct kobjc_protocol, field))

struct kobjc_method_list **kobjc_methods_field(struct kobjc_protocol *protocol,
					       enum kobjc_method_kind kind)
{
	switch (kind) {
	case KOBJC_REQUIRED_INSTANCE:
		return &protocol->instance_methods;
	case KOBJC_REQUIRED_CLASS:
		return &protocol->class_methods;
	case KOBJC_OPTIONAL_INSTANCE:
		return &protocol->optional_instance_methods;
	default:
		return &protocol->optional_class_methods;
	}
}

struct kobjc_property_list *
kobjc_protocol_properties(const struct kobjc_protocol *protocol, bool instance)
{
	if (instance)
		return protocol->instance_properties;
	if (!HAS_FIELD(protocol, class_properties))
		return NULL;
	return protocol->class_properties;
}

const char **kobjc_extended_types(const struct kobjc_protocol *protocol)
{
	if (!HAS_FIELD(protocol, extended_method_types))
		return NULL;
	return protocol->extended_method_types;
}

struct method_search {
	const char *name;
	enum kobjc_method_kind kind;
	/* Where it was found: in a protocol, at this place in its list. */
	struct kobjc_protocol *owner;
	uint32_t index;
};

/* The protocol's own methods come first, then each parent's, depth first. */
static const struct objc_method *find_method(struct kobjc_protocol *protocol,
					     struct method_search *search)
{
	const struct kobjc_method_list *list =
		*kobjc_methods_field(protocol, search->kind);
	const struct kobjc_protocol_list *parents = protocol->protocols;
	const struct objc_method *method = NULL;

	for (uint32_t i = 0; list && i < list->count; i++) {
		if (!strcmp(list->methods[i].name, search->name)) {
			search->owner = protocol;
			search->index = i;
			return &list->methods[i];
		}
	}
	for (uint64_t i = 0; parents && i < parents->count && !method; i++)
		method = find_method(kobjc_unified(parents->protocols[i]),
				     search);
	return method;
}

static const struct objc_method *search_for(struct method_search *search,
					    Protocol *protocol, SEL sel,
					    enum kobjc_method_kind kind)
{
	if (!protocol || !sel)
		return NULL;
	search->name = sel_getName(sel);
	search->kind = kind;
	return find_method(kobjc_protocol(protocol), search);
}

static struct objc_method_description describe(const struct objc_method *method)
{
	struct objc_method_description description = {};

	if (method) {
		description.name = sel_registerName(method->name);
		description.types = (char *)method->types;
	}
	return description;
}

struct objc_method_description protocol_getMethodDescription(Protocol *protocol,
							     SEL sel,
							     BOOL required,
							     BOOL instance)
{
	struct method_search search;

	return describe(search_for(&search, protocol, sel,
				   kobjc_method_kind(required, instance)));
}

const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL sel,
					    BOOL required, BOOL instance)
{
	enum kobjc_method_kind kind = kobjc_method_kind(required, instance);
	struct method_search search;
	const char **types;

	if (!search_for(&search, protocol, sel, kind))
		return NULL;
	types = kobjc_extended_types(search.owner);
	if (!types)
		return NULL;
	for (enum kobjc_method_kind earlier = 0; earlier < kind; earlier++) {
		const struct kobjc_method_list *list =
			*kobjc_methods_field(search.owner, earlier);

		types += list ? list->count : 0;
	}
	return types[search.index];
}

struct objc_method_description *
protocol_copyMethodDescriptionList(Protocol *protocol, BOOL required,
				   BOOL instance, unsigned int *count)
{
	enum kobjc_method_kind kind = kobjc_method_kind(required, instance);
	struct objc_method_description *descriptions;
	const struct kobjc_method_list *list = NULL;

	if (protocol)
		list = *kobjc_methods_field(kobjc_protocol(protocol), kind);
	if (count)
		*count = list ? list->count : 0;
	if (!list || !list->count)
		return NULL;

	descriptions = kobjc_must(
		calloc((size_t)list->count + 1, sizeof(*descriptions)));
	for (uint32_t i = 0; i < list->count; i++)
		descriptions[i] = describe(&list->methods[i]);
	return descriptions;
}

static objc_property_t find_property(const struct kobjc_protocol *protocol,
				     const char *name, bool instance)
{
	const struct kobjc_protocol_list *parents = protocol->protocols;
	objc_property_t property = kobjc_find_property(
		kobjc_protocol_properties(protocol, instance), name);

	for (uint64_t i = 0; parents && i < parents->count && !property; i++)
		property = find_property(kobjc_unified(parents->protocols[i]),
					 name, instance);
	return property;
}

objc_property_t protocol_getProperty(Protocol *protocol, const char *name,
				     BOOL required, BOOL instance)
{
	if (!protocol || !name || !required)
		return NULL;
	return find_property(kobjc_protocol(protocol), name, instance);
}

objc_property_t *protocol_copyPropertyList2(Protocol *protocol,
					    unsigned int *count, BOOL required,
					    BOOL instance)
{
	const struct kobjc_property_list *list = NULL;
	struct kobjc_vector result = {};

	if (protocol && required)
		list = kobjc_protocol_properties(kobjc_protocol(protocol),
						 instance);
	kobjc_collect_properties(&result, list);
	return kobjc_vector_finish(&result, count);
}

objc_property_t *protocol_copyPropertyList(Protocol *protocol,
					   unsigned int *count)
{
	return protocol_copyPropertyList2(protocol, count, YES, YES);
}
