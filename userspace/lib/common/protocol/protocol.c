// SPDX-License-Identifier: MIT
/* The table of protocols, and their inheritance. */

#include <string.h>

#include "core/base/dict.h"
#include "core/base/lock.h"
#include "protocol.h"

static struct kobjc_dict by_name = { .flags = KOBJC_DICT_OF_NAMES };
/* The same protocols, oldest first. */
static struct kobjc_vector protocols;

struct kobjc_protocol *kobjc_protocol_find(const char *name)
{
	return kobjc_dict_get(&by_name, name);
}

struct kobjc_protocol *kobjc_protocol_insert(struct kobjc_protocol *protocol)
{
	struct kobjc_protocol *first = kobjc_protocol_find(protocol->name);

	if (first)
		return first;
	kobjc_vector_add(&protocols, protocol);
	kobjc_dict_set(&by_name, protocol->name, protocol);
	return protocol;
}

bool kobjc_protocol_publish(struct kobjc_protocol *protocol)
{
	KOBJC_HOLD(kobjc_tree_lock);
	return kobjc_protocol_insert(protocol) == protocol;
}

KOBJC_EXPORT Protocol *objc_getProtocol(const char *name)
{
	return name ? (Protocol *)kobjc_protocol_find(name) : NULL;
}

KOBJC_EXPORT Protocol **objc_copyProtocolList(unsigned int *count)
{
	struct kobjc_vector result = {};

	KOBJC_HOLD(kobjc_tree_lock);
	for (unsigned int i = 0; i < protocols.count; i++)
		kobjc_vector_add(&result, protocols.items[i]);
	return (Protocol **)kobjc_vector_finish(&result, count);
}

KOBJC_EXPORT BOOL protocol_isEqual(Protocol *a, Protocol *b)
{
	return a == b ||
	       (kobjc_is_protocol(a) && kobjc_is_protocol(b) &&
		!strcmp(kobjc_protocol(a)->name, kobjc_protocol(b)->name));
}

static bool conforms(const struct kobjc_protocol *protocol, const char *name)
{
	return !strcmp(protocol->name, name) ||
	       kobjc_protocols_include(protocol->protocols, name);
}

bool kobjc_protocols_include(const struct kobjc_protocol_list *list,
			     const char *name)
{
	for (size_t i = 0; list && i < list->count; i++)
		if (conforms(kobjc_unified(list->protocols[i]), name))
			return true;
	return false;
}

KOBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol *protocol,
					      Protocol *other)
{
	if (!kobjc_is_protocol(protocol) || !kobjc_is_protocol(other))
		return protocol && protocol == other;
	return conforms(kobjc_protocol(protocol), kobjc_protocol(other)->name);
}

void kobjc_collect_protocols(struct kobjc_vector *result,
			     const struct kobjc_protocol_list *list)
{
	for (size_t i = 0; list && i < list->count; i++)
		kobjc_vector_add(result, kobjc_unified(list->protocols[i]));
}

KOBJC_EXPORT Protocol **protocol_copyProtocolList(Protocol *protocol,
						  unsigned int *count)
{
	struct kobjc_vector result = {};

	if (kobjc_is_protocol(protocol))
		kobjc_collect_protocols(&result,
					kobjc_protocol(protocol)->protocols);
	return (Protocol **)kobjc_vector_finish(&result, count);
}
