// SPDX-License-Identifier: MIT
/* The table of protocols by name. */
#include <search.h>
#include <string.h>

#include "kernel/lock.h"
#include "kernel/report.h"
#include "protocol.h"

/* A tsearch() tree of the unified protocols, under kobjc_tree_lock. */
static void *protocols;

static int compare_names(const void *a, const void *b)
{
	const struct kobjc_protocol *left = a, *right = b;

	return strcmp(left->name, right->name);
}

struct kobjc_protocol *kobjc_protocol_find(const char *name)
{
	const struct kobjc_protocol key = { .name = name };
	void **node = tfind(&key, &protocols, compare_names);

	return node ? *node : NULL;
}

struct kobjc_protocol *kobjc_protocol_insert(struct kobjc_protocol *protocol)
{
	void **node = kobjc_must(tsearch(protocol, &protocols, compare_names));

	return *node;
}

struct kobjc_protocol *kobjc_unified(struct kobjc_protocol *copy)
{
	if (copy->isa)
		return copy;
	return kobjc_protocol(objc_getProtocol(copy->name));
}

bool kobjc_publish_protocol(struct kobjc_protocol *protocol)
{
	KOBJC_HOLD(kobjc_tree_lock);
	return kobjc_protocol_insert(protocol) == protocol;
}

Protocol *objc_getProtocol(const char *name)
{
	if (!name)
		return nil;

	KOBJC_HOLD(kobjc_tree_lock);
	return (Protocol *)kobjc_protocol_find(name);
}

static void collect(const void *node, VISIT visit, void *result)
{
	if (visit == postorder || visit == leaf)
		kobjc_result_add(result, *(void *const *)node);
}

Protocol **objc_copyProtocolList(unsigned int *count)
{
	struct kobjc_result result = {};

	KOBJC_HOLD(kobjc_tree_lock);
	twalk_r(protocols, collect, &result);
	return kobjc_result_finish(&result, count);
}
