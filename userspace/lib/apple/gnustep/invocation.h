/* SPDX-License-Identifier: MIT */
/* Handing a message that has no method to Base. */
#ifndef KOBJC_APPLE_GNUSTEP_INVOCATION_H
#define KOBJC_APPLE_GNUSTEP_INVOCATION_H

#include <objc/objc.h>

/* For kobjc_invocation_forwarder. */
IMP kobjc_forward_as_invocation(id self, SEL sel);

#endif /* KOBJC_APPLE_GNUSTEP_INVOCATION_H */
