/* SPDX-License-Identifier: MIT */
/*
 * Every image has its own copy of each protocol that it uses. The first of a
 * name becomes the unified one, which alone has an isa and reaches the program.
 * It is never freed and, once registered, never changed.
 */
#ifndef KOBJC_APPLE_PROTOCOL_PROTOCOL_H
#define KOBJC_APPLE_PROTOCOL_PROTOCOL_H

#include "apple/abi/abi.h"
#include "core/base/vector.h"

/* In flags, which the compiler leaves zero: allocated and not registered. */
#define KOBJC_PROTOCOL_CONSTRUCTING 0x20000000

/* In the order that extended_method_types follows. */
enum kobjc_method_kind {
	KOBJC_REQUIRED_INSTANCE,
	KOBJC_REQUIRED_CLASS,
	KOBJC_OPTIONAL_INSTANCE,
	KOBJC_OPTIONAL_CLASS,
	KOBJC_METHOD_KINDS
};

static inline struct kobjc_protocol *kobjc_protocol(Protocol *protocol)
{
	return (struct kobjc_protocol *)protocol;
}

static inline bool kobjc_is_unregistered(const struct kobjc_protocol *protocol)
{
	return __atomic_load_n(&protocol->flags, __ATOMIC_ACQUIRE) &
	       KOBJC_PROTOCOL_CONSTRUCTING;
}

static inline enum kobjc_method_kind kobjc_method_kind(bool required,
						       bool instance)
{
	if (required)
		return instance ? KOBJC_REQUIRED_INSTANCE :
				  KOBJC_REQUIRED_CLASS;
	return instance ? KOBJC_OPTIONAL_INSTANCE : KOBJC_OPTIONAL_CLASS;
}

/* Safe in a signal handler. */
struct kobjc_protocol *kobjc_protocol_find(const char *name);

/* With kobjc_tree_lock, for a finished protocol. Returns the one of its name. */
struct kobjc_protocol *kobjc_protocol_insert(struct kobjc_protocol *protocol);

/* The unified protocol that @copy stands for. */
struct kobjc_protocol *kobjc_unified(struct kobjc_protocol *copy);

/* Returns false if another protocol has its name. */
bool kobjc_publish_protocol(struct kobjc_protocol *protocol);

#endif /* KOBJC_APPLE_PROTOCOL_PROTOCOL_H */
