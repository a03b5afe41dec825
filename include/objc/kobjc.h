/* SPDX-License-Identifier: MIT */
/* What kobjc has beyond Apple's interface. */
#ifndef _OBJC_KOBJC_H_
#define _OBJC_KOBJC_H_

#include <objc/objc-api.h>

/*
 * Returns NULL if this process can run Objective-C, and otherwise a line that
 * gives the cause and the remedy. It prints nothing and never ends the process.
 * The line is the library's, and a later call may overwrite it.
 *
 * It starts the runtime if nothing has, so a program in C can also call it
 * before it gives up its right to open /dev/kobjc.
 */
OBJC_EXPORT const char *kobjc_unavailable_reason(void);

#endif /* _OBJC_KOBJC_H_ */
