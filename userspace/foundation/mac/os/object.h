/* SPDX-License-Identifier: MIT */
/* Here libdispatch's objects are Objective-C objects: see dispatch/object.m. */
#if defined(__OBJC__) && !defined(OS_OBJECT_HAVE_OBJC_SUPPORT)
#define OS_OBJECT_HAVE_OBJC_SUPPORT 1
/* So that <objc/NSObject.h> agrees with a Foundation header that comes later. */
#include <GNUstepBase/GSVersionMacros.h>
#endif

#include_next <os/object.h>
