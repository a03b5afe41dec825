/* SPDX-License-Identifier: MIT */
/* The step between a failed lookup and the default forward handler. */
#ifndef KOBJC_SEND_FORWARDING_H
#define KOBJC_SEND_FORWARDING_H

#include <objc/objc.h>

/* What -forwardingTargetForSelector: names, unless that is @self; or nil. */
id kobjc_forwarding_target(id self, SEL sel);

#endif /* KOBJC_SEND_FORWARDING_H */
