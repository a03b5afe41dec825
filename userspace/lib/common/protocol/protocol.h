/* SPDX-License-Identifier: MIT */
/*
 * Protocols. Each image or source file has its own copy of those that it uses, so
 * they are compared by name. The first of a name is the one that is found by it.
 */
#ifndef KOBJC_COMMON_PROTOCOL_PROTOCOL_H
#define KOBJC_COMMON_PROTOCOL_PROTOCOL_H

#include "core/base/vector.h"
#include "protocol/front-end.h"

/* Safe in a signal handler. */
struct kobjc_protocol *kobjc_protocol_find(const char *name);

/* With kobjc_tree_lock, for a finished protocol. Returns the one of its name. */
struct kobjc_protocol *kobjc_protocol_insert(struct kobjc_protocol *protocol);

/* The same, taking the lock. Returns false if another has its name. */
bool kobjc_protocol_publish(struct kobjc_protocol *protocol);

/* The one that a program gets for a protocol that a list has. */
static inline struct kobjc_protocol *kobjc_unified(struct kobjc_protocol *copy)
{
	return copy->isa ? copy : kobjc_protocol_find(copy->name);
}

/* Whether a protocol in @list, which may be NULL, has or inherits that @name. */
bool kobjc_protocols_include(const struct kobjc_protocol_list *list,
			     const char *name);

/* Appends the protocols of @list, which may be NULL. */
void kobjc_collect_protocols(struct kobjc_vector *result,
			     const struct kobjc_protocol_list *list);

#endif /* KOBJC_COMMON_PROTOCOL_PROTOCOL_H */
