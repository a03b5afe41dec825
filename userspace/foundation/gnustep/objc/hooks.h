/* SPDX-License-Identifier: MIT */
/* The hooks that GNUstep Base sets. */
#ifndef _OBJC_HOOKS_H_
#define _OBJC_HOOKS_H_

#include <objc/capabilities.h>

/*
 * Nothing reads these four. libkobjc itself asks resolvers and
 * -forwardingTargetForSelector: and loads weak references, and @catch (...)
 * takes a C++ exception without a box.
 */
static id (*objc_proxy_lookup)(id receiver, SEL sel);
static struct objc_slot *(*__objc_msg_forward3)(id receiver, SEL sel);
static id (*_objc_weak_load)(id obj);
static Class (*_objc_class_for_boxing_foreign_exception)(int64_t kind);

#endif /* _OBJC_HOOKS_H_ */
