/* SPDX-License-Identifier: MIT */
/* Foundation has its own declarations of what is in the runtime's header. */
#if defined(__OBJC__) && defined(KOBJC_FOUNDATION)
#import <Foundation/NSObject.h>
#else
#include_next <objc/NSObject.h>
#endif
