/* SPDX-License-Identifier: MIT */
/* What common/protocol needs to know of GCC's ABI. */
#ifndef KOBJC_GNU_PROTOCOL_FRONT_END_H
#define KOBJC_GNU_PROTOCOL_FRONT_END_H

#include "gnu/class/class.h"

KOBJC_EXPORT BOOL protocol_isEqual(Protocol *a, Protocol *b);

#define kobjc_protocol(protocol) (protocol)

/* GCC's API takes any object for a protocol, and checks it. */
static inline bool kobjc_is_protocol(const Protocol *protocol)
{
	return protocol && protocol->isa == kobjc_protocol_class;
}

#endif /* KOBJC_GNU_PROTOCOL_FRONT_END_H */
