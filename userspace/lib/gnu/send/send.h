/* SPDX-License-Identifier: MIT */
/* Sending. */
#ifndef KOBJC_GNU_SEND_SEND_H
#define KOBJC_GNU_SEND_SEND_H

#include "gnu/abi/abi.h"

KOBJC_EXPORT IMP objc_msg_lookup(id receiver, SEL sel);

#endif /* KOBJC_GNU_SEND_SEND_H */
