// SPDX-License-Identifier: MIT
/* The protocols that a class adopts. */
#include <stdlib.h>

#include "core/kernel/list.h"
#include "core/kernel/memo.h"
#include "protocol.h"

const char *protocol_getName(Protocol *protocol)
{
	return protocol ? kobjc_protocol(protocol)->name : "nil";
}

/* Key-value coding asks for each value that it sets. Most classes have one list. */
Protocol **class_copyProtocolList(Class cls, unsigned int *count)
{
	struct kobjc_memo_query query = { KOBJC_MEMO_ONLY_LIST, &cls,
					  sizeof(Class), 0 };
	struct kobjc_vector result = {};
	unsigned int list_count;
	void **lists, *only;

	if (!cls)
		return kobjc_vector_finish(&result, count);
	if (kobjc_memo_get(&query, &only)) {
		kobjc_collect_protocols(&result, only);
		return kobjc_vector_finish(&result, count);
	}

	lists = kobjc_copy_list(KOBJC_LIST_PROTOCOLS, cls, &list_count);
	if (list_count <= 1)
		kobjc_memo_put(&query, lists ? *lists : NULL);
	for (void **list = lists; list && *list; list++)
		kobjc_collect_protocols(&result, *list);
	free(lists);
	return kobjc_vector_finish(&result, count);
}

/* Such a protocol may still gain parents, with no change to any class. */
static bool has_unregistered(const struct kobjc_protocol_list *list)
{
	for (uint64_t i = 0; i < list->count; i++)
		if (kobjc_is_unregistered(kobjc_unified(list->protocols[i])))
			return true;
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
	for (unsigned int i = 0; i < lists.count && !answer; i++) {
		is_final &= !has_unregistered(lists.items[i]);
		if (kobjc_protocols_include(lists.items[i],
					    protocol_getName(protocol)))
			answer = protocol;
	}
	kobjc_close_list(&lists);
	if (is_final)
		kobjc_memo_put(&query, answer);
	return !!answer;
}
