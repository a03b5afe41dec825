// SPDX-License-Identifier: MIT
/* The table of protocols by name, which unifies the images' copies. */
#include <search.h>
#include <string.h>

#include "kernel/lock.h"
#include "kernel/report.h"
#include "protocol.h"
#include "reflect/image-list.h"
#include "reflect/listener.h"

/* A tsearch() tree of the unified protocols, under kobjc_tree_lock. */
static void *protocols;

static int compare_names(const void *a, const void *b)
{
	const struct kobjc_protocol *left = a, *right = b;

	return strcmp(left->name, right->name);
}

static struct kobjc_protocol *find(const char *name)
{
	const struct kobjc_protocol key = { .name = name };
	void **node = tfind(&key, &protocols, compare_names);

	return node ? *node : NULL;
}

/* Returns the protocol that has the name afterwards. */
static struct kobjc_protocol *insert(struct kobjc_protocol *protocol)
{
	void **node = kobjc_must(tsearch(protocol, &protocols, compare_names));

	return *node;
}

/* A plug-in's memory can go away, so the table gets a clone of its protocol. */
static struct kobjc_protocol *unify(struct kobjc_protocol *copy, bool is_plugin)
{
	const struct kobjc_protocol_list *parents = copy->protocols;
	struct kobjc_protocol *unified = find(copy->name);

	if (unified)
		return unified;
	unified = insert(is_plugin ? kobjc_clone_protocol(copy) : copy);
	unified->isa = &kobjc_protocol_class;
	for (uint64_t i = 0; parents && i < parents->count; i++) {
		struct kobjc_protocol *parent =
			unify(parents->protocols[i], is_plugin);

		if (is_plugin)
			kobjc_append_parent(unified, parent);
	}
	return unified;
}

void kobjc_map_protocols(const struct kobjc_image *image)
{
	bool is_plugin = image->flags & KOBJC_IMAGE_PLUGIN;
	struct kobjc_protocol **entry;

	kobjc_mark_unannounced(image);

	KOBJC_HOLD(kobjc_tree_lock);
	for (entry = image->protocols.start; entry < image->protocols.stop;
	     entry++)
		unify(*entry, is_plugin);
	for (entry = image->protocol_refs.start;
	     entry < image->protocol_refs.stop; entry++)
		*entry = unify(*entry, is_plugin);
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
	return insert(protocol) == protocol;
}

Protocol *objc_getProtocol(const char *name)
{
	if (!name)
		return nil;

	KOBJC_HOLD(kobjc_tree_lock);
	return (Protocol *)find(name);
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
