/* SPDX-License-Identifier: MIT */
/* What common/protocol needs to know of Apple's ABI. */
#ifndef KOBJC_APPLE_PROTOCOL_FRONT_END_H
#define KOBJC_APPLE_PROTOCOL_FRONT_END_H

#include "apple/abi/abi.h"
#include "core/base/compiler.h"

#define kobjc_protocol(protocol) ((struct kobjc_protocol *)(protocol))
#define kobjc_is_protocol(protocol) ((protocol) != nil)

#endif /* KOBJC_APPLE_PROTOCOL_FRONT_END_H */
