// SPDX-License-Identifier: MIT
/*
 * The table of protocols by name: a tree in which the bits of a name's hash give
 * the way. Nodes are only ever added, so readers take no lock.
 */
#include <string.h>

#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "protocol.h"

#define FNV_BASIS 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3

struct node {
	struct kobjc_protocol *protocol;
	struct node *children[2];
};

static struct node *root;

/* Returns the node for @name, or NULL, and sets *@link to where it belongs. */
static struct node *search(const char *name, struct node ***link)
{
	uint64_t hash = FNV_BASIS;
	struct node *node;

	for (const char *at = name; *at; at++)
		hash = (hash ^ (unsigned char)*at) * FNV_PRIME;
	for (*link = &root; (node = __atomic_load_n(*link, __ATOMIC_ACQUIRE));
	     hash >>= 1) {
		kobjc_happens_after(node);
		if (!strcmp(node->protocol->name, name))
			break;
		*link = &node->children[hash & 1];
	}
	return node;
}

struct kobjc_protocol *kobjc_protocol_find(const char *name)
{
	struct node **link, *node = search(name, &link);

	return node ? node->protocol : NULL;
}

struct kobjc_protocol *kobjc_protocol_insert(struct kobjc_protocol *protocol)
{
	struct node **link, *node = search(protocol->name, &link);

	if (!node) {
		node = kobjc_must(calloc(1, sizeof(*node)));
		node->protocol = protocol;
		kobjc_happens_before(node);
		__atomic_store_n(link, node, __ATOMIC_RELEASE);
	}
	return node->protocol;
}

struct kobjc_protocol *kobjc_unified(struct kobjc_protocol *copy)
{
	return copy->isa ? copy : kobjc_protocol_find(copy->name);
}

bool kobjc_publish_protocol(struct kobjc_protocol *protocol)
{
	KOBJC_HOLD(kobjc_tree_lock);
	return kobjc_protocol_insert(protocol) == protocol;
}

Protocol *objc_getProtocol(const char *name)
{
	return name ? (Protocol *)kobjc_protocol_find(name) : nil;
}

static void collect(struct kobjc_vector *result, const struct node *node)
{
	for (; node; node = node->children[1]) {
		kobjc_vector_add(result, node->protocol);
		collect(result, node->children[0]);
	}
}

Protocol **objc_copyProtocolList(unsigned int *count)
{
	struct kobjc_vector result = {};

	KOBJC_HOLD(kobjc_tree_lock);
	collect(&result, root);
	return kobjc_vector_finish(&result, count);
}
