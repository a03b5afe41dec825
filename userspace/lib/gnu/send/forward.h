/* SPDX-License-Identifier: MIT */
/* Messages that a class has no method for. */
#ifndef KOBJC_GNU_SEND_FORWARD_H
#define KOBJC_GNU_SEND_FORWARD_H

#include "gnu/abi/abi.h"

/* What to call in the method's place. @receiver may be nil. */
IMP kobjc_forwarding_method(id receiver, SEL sel);

#endif /* KOBJC_GNU_SEND_FORWARD_H */
