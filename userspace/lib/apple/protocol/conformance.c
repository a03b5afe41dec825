// SPDX-License-Identifier: MIT
/* Comparing protocols, and asking whether one, or a class, adopts another. */
#include <stdlib.h>
#include <string.h>

#include "core/kernel/list.h"
#include "core/kernel/memo.h"
#include "protocol.h"

const char *protocol_getName(Protocol *protocol)
{
	return protocol ? kobjc_protocol(protocol)->name : "nil";
}

BOOL protocol_isEqual(Protocol *a, Protocol *b)
{
	if (a == b)
		return YES;
	return a && b && !strcmp(protocol_getName(a), protocol_getName(b));
}

static bool conforms(const struct kobjc_protocol *protocol, const char *name)
{
	const struct kobjc_protocol_list *parents = protocol->protocols;

	if (!strcmp(protocol->name, name))
		return true;
	for (uint64_t i = 0; parents && i < parents->count; i++)
		if (conforms(kobjc_unified(parents->protocols[i]), name))
			return true;
	return false;
}

BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other)
{
	return protocol && other &&
	       conforms(kobjc_protocol(protocol), protocol_getName(other));
}

static void collect(struct kobjc_vector *result,
		    const struct kobjc_protocol_list *list)
{
	for (uint64_t i = 0; list && i < list->count; i++)
		kobjc_vector_add(result, kobjc_unified(list->protocols[i]));
}

Protocol **protocol_copyProtocolList(Protocol *protocol, unsigned int *count)
{
	struct kobjc_vector result = {};

	if (protocol)
		collect(&result, kobjc_protocol(protocol)->protocols);
	return kobjc_vector_finish(&result, count);
}

Protocol **class_copyProtocolList(Class cls, unsigned int *count)
{
	void **lists = cls ? kobjc_copy_list(KOBJC_LIST_PROTOCOLS, cls, NULL) :
			     NULL;
	struct kobjc_vector result = {};

	for (void **list = lists; list && *list; list++)
		collect(&result, *list);
	free(lists);
	return kobjc_vector_finish(&result, count);
}

/* Clears *@is_final if the answer could change while no class does. */
static bool list_conforms(const struct kobjc_protocol_list *list,
			  const char *name, bool *is_final)
{
	for (uint64_t i = 0; i < list->count; i++) {
		struct kobjc_protocol *each = kobjc_unified(list->protocols[i]);

		if (kobjc_is_unregistered(each))
			*is_final = false;
		if (conforms(each, name))
			return true;
	}
	return false;
}

BOOL class_conformsToProtocol(Class cls, Protocol *protocol)
{
	const void *key[] = { cls, protocol };
	struct kobjc_memo_query query = {
		.memo = KOBJC_MEMO_CONFORMS,
		.key = key,
		.key_size = sizeof(key),
	};
	struct kobjc_list_view lists;
	bool is_final = true;
	void *answer;

	if (!cls || !protocol)
		return NO;
	if (kobjc_memo_get_about(&query, (uintptr_t)cls, KOBJC_CHANGED_LISTS,
				 &answer))
		return !!answer;

	answer = NULL;
	kobjc_open_list(&lists, KOBJC_LIST_PROTOCOLS, cls);
	for (unsigned int i = 0; i < lists.count && !answer; i++)
		if (list_conforms(lists.items[i], protocol_getName(protocol),
				  &is_final))
			answer = protocol;
	kobjc_close_list(&lists);
	if (is_final)
		kobjc_memo_put(&query, answer);
	return !!answer;
}
