/* SPDX-License-Identifier: MIT */
/*
 * Every image has its own copy of each protocol that it uses. The first of a
 * name becomes the unified one, which alone has an isa and reaches the program.
 * It is never freed and, once registered, never changed.
 */
#ifndef KOBJC_APPLE_PROTOCOL_PROTOCOL_H
#define KOBJC_APPLE_PROTOCOL_PROTOCOL_H

#include "common/protocol/protocol.h"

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

#endif /* KOBJC_APPLE_PROTOCOL_PROTOCOL_H */
