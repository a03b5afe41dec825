/* SPDX-License-Identifier: MIT */
/*
 * There is no Core Foundation here. This is only what Objective-C uses of it to
 * take an object out of ARC's hands, and to read the clock.
 */
#ifndef __COREFOUNDATION_COREFOUNDATION__
#define __COREFOUNDATION_COREFOUNDATION__

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include <CoreGraphics/CGGeometry.h>
#include <MacTypes.h>
#include <bsd-libc.h>
#include <objc/objc-api.h>

typedef const void *CFTypeRef;
typedef long CFIndex;
typedef unsigned long CFOptionFlags;
typedef double CFTimeInterval;
typedef double CFAbsoluteTime;

#define CF_RETURNS_RETAINED __attribute__((__cf_returns_retained__))
#define CF_RETURNS_NOT_RETAINED __attribute__((__cf_returns_not_retained__))
#define kCFAbsoluteTimeIntervalSince1970 978307200.0

OBJC_EXPORT CFTypeRef CFRetain(CFTypeRef object) __asm__("objc_retain");
OBJC_EXPORT void CFRelease(CFTypeRef object) __asm__("objc_release");
OBJC_EXPORT CFTypeRef
CFAutorelease(CFTypeRef object) __asm__("objc_autorelease");

static inline CFAbsoluteTime CFAbsoluteTimeGetCurrent(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec - kCFAbsoluteTimeIntervalSince1970 +
	       now.tv_nsec / 1e9;
}

#if __has_feature(objc_arc)

static inline CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object)
{
	return (__bridge_retained CFTypeRef)object;
}

static inline id CFBridgingRelease(CFTypeRef
				   __attribute__((__cf_consumed__)) object)
{
	return (__bridge_transfer id)object;
}

#elif defined(__OBJC__)

#define CFBridgingRetain(object) CFRetain(object)
#define CFBridgingRelease(object) ((id)CFAutorelease(object))

#endif
#endif /* __COREFOUNDATION_COREFOUNDATION__ */
