/* SPDX-License-Identifier: MIT */
/* Where the assembly and the C meet. */
#ifndef KOBJC_APPLE_SEND_SEND_H
#define KOBJC_APPLE_SEND_SEND_H

#include <linux/kobjc.h>

#include "apple/abi/abi.h"

/* The table of every class that has none in the arena. It always misses. */
OBJC_EXPORT const struct kobjc_table _objc_empty_cache;

/* The markers. Called as methods, they look up and forward. */
void kobjc_miss_marker(void);
void kobjc_forward_marker(void);
void kobjc_nop(void);

/* Learns which vector registers a trampoline must save on this CPU. */
void kobjc_measure_vector_state(void);

extern void *kobjc_forward_handler;
extern void *kobjc_forward_stret_handler;

/* Set as Foundation starts: gives a function that makes an NSInvocation. */
extern IMP (*kobjc_invocation_forwarder)(id receiver, SEL sel);

_Noreturn void kobjc_die_unrecognized(id self, SEL sel);

/* The first two arguments of a method, as a trampoline has saved them. */
struct kobjc_message {
	id receiver;
	SEL selector;
};

/*
 * A trampoline saves every argument register and calls one of these, which may
 * change @message. It then restores the registers and jumps to the result.
 */
IMP kobjc_miss(struct kobjc_message *message, bool stret, Class cls);
IMP kobjc_forward(struct kobjc_message *message, bool stret);

#endif /* KOBJC_APPLE_SEND_SEND_H */
