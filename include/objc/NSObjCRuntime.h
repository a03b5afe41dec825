/* SPDX-License-Identifier: MIT */
/* The integer types of NSObject's interface. */
#ifndef _OBJC_NSOBJCRUNTIME_H_
#define _OBJC_NSOBJCRUNTIME_H_

#include <limits.h>

#include <objc/objc.h>

typedef long NSInteger;
typedef unsigned long NSUInteger;
#define NSINTEGER_DEFINED 1

#define NSIntegerMax LONG_MAX
#define NSIntegerMin LONG_MIN
#define NSUIntegerMax ULONG_MAX

#ifndef NS_DESIGNATED_INITIALIZER
#define NS_DESIGNATED_INITIALIZER OBJC_DESIGNATED_INITIALIZER
#endif

#endif /* _OBJC_NSOBJCRUNTIME_H_ */
