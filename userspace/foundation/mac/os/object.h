/* SPDX-License-Identifier: MIT */
/* Here libdispatch's objects are Objective-C objects: see dispatch/object.m. */
#if defined(__OBJC__) && !defined(OS_OBJECT_HAVE_OBJC_SUPPORT)
#define OS_OBJECT_HAVE_OBJC_SUPPORT 1
/* So that <objc/NSObject.h> agrees with a Foundation header that comes later. */
#include <GNUstepBase/GSVersionMacros.h>
#endif

/* What gnustep-make builds is written to call dispatch_release(), even with ARC. */
#if defined(__GNUSTEP_RUNTIME__) && !defined(OS_OBJECT_USE_OBJC)
#define OS_OBJECT_USE_OBJC 0
#endif

#include_next <os/object.h>
