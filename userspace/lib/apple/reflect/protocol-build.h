/* SPDX-License-Identifier: MIT */
/* Protocols on the heap. */
#ifndef KOBJC_APPLE_REFLECT_PROTOCOL_BUILD_H
#define KOBJC_APPLE_REFLECT_PROTOCOL_BUILD_H

#include "apple/protocol/protocol.h"

extern struct objc_class kobjc_protocol_class __asm__("OBJC_CLASS_$_Protocol");

/* Refers to nothing of @original, and has no parents yet. Takes no lock. */
struct kobjc_protocol *kobjc_clone_protocol(struct kobjc_protocol *original);
void kobjc_append_parent(struct kobjc_protocol *protocol,
			 struct kobjc_protocol *parent);

#endif /* KOBJC_APPLE_REFLECT_PROTOCOL_BUILD_H */
