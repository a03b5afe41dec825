/* SPDX-License-Identifier: MIT */
/*
 * Every image has its own copy of each protocol that it uses. The first of a
 * name becomes the unified one, which alone has an isa and reaches the program.
 * It is never freed and, once registered, never changed.
 */
#ifndef KOBJC_PROTOCOL_PROTOCOL_H
#define KOBJC_PROTOCOL_PROTOCOL_H

#include "kernel/result.h"
#include "send/abi.h"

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

/* protocol.c */

struct kobjc_method_list **kobjc_methods_field(struct kobjc_protocol *protocol,
					       enum kobjc_method_kind kind);

/* These two give NULL where the compiler's record is too short to say. */
struct kobjc_property_list *
kobjc_protocol_properties(const struct kobjc_protocol *protocol, bool instance);
const char **kobjc_extended_types(const struct kobjc_protocol *protocol);

/* protocol-table.c */

/* The unified protocol that @copy stands for. */
struct kobjc_protocol *kobjc_unified(struct kobjc_protocol *copy);

/* Returns false if another protocol has its name. */
bool kobjc_publish_protocol(struct kobjc_protocol *protocol);

/* protocol-build.c */

extern struct objc_class kobjc_protocol_class __asm__("OBJC_CLASS_$_Protocol");

/* Refers to nothing of @original, and has no parents yet. Takes no lock. */
struct kobjc_protocol *kobjc_clone_protocol(struct kobjc_protocol *original);
void kobjc_append_parent(struct kobjc_protocol *protocol,
			 struct kobjc_protocol *parent);

#endif /* KOBJC_PROTOCOL_PROTOCOL_H */
