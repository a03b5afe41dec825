/* SPDX-License-Identifier: MIT */
/* Where a protocol keeps what it declares. */
#ifndef KOBJC_APPLE_REFLECT_DECLARATIONS_H
#define KOBJC_APPLE_REFLECT_DECLARATIONS_H

#include "apple/protocol/protocol.h"

struct kobjc_method_list **kobjc_methods_field(struct kobjc_protocol *protocol,
					       enum kobjc_method_kind kind);

/* These two give NULL where the compiler's record is too short to say. */
struct kobjc_property_list *
kobjc_protocol_properties(const struct kobjc_protocol *protocol, bool instance);
const char **kobjc_extended_types(const struct kobjc_protocol *protocol);

#endif /* KOBJC_APPLE_REFLECT_DECLARATIONS_H */
