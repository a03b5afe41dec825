// SPDX-License-Identifier: MIT
/* The headers, macros and types that sources from a Mac expect. */
#import <objc/NSObject.h>

#import <Availability.h>
#import <AvailabilityMacros.h>
#import <TargetConditionals.h>
#import <libkern/OSAtomic.h>
#import <mach/mach_time.h>
#import <objc/Protocol.h>
#import <objc/message.h>

#include "foundation.h"

NS_HEADER_AUDIT_BEGIN(nullability)

FOUNDATION_EXTERN NSErrorDomain const ShopErrorDomain;
typedef NSString *ShopKey NS_TYPED_ENUM;
typedef NS_ERROR_ENUM(ShopErrorDomain, ShopError){ ShopErrorClosed = 3 };
typedef NS_CLOSED_ENUM(UInt8, ShopSize) { ShopSizeSmall };

API_AVAILABLE(macos(10.15))
NS_SWIFT_NAME(Store)
@interface Shop<__covariant Item> : NSObject
- (nullable Item)first NS_REFINED_FOR_SWIFT NS_REQUIRES_SUPER;
- (void)open:(id __nullable)key __deprecated_msg("use -first");
- (void)close DEPRECATED_MSG_ATTRIBUTE("use -first")NS_AVAILABLE_IOS(8_0);
@end

NS_HEADER_AUDIT_END(nullability)

TEST(types_have_their_sizes)
{
	__unused OSStatus status = noErr;

	CHECK_EQ(sizeof(SInt32), 4);
	CHECK_EQ(sizeof(ShopSize), 1);
	CHECK_EQ(sizeof(ShopError), sizeof(NSInteger));
	CHECK(!kNilOptions && !TARGET_OS_IPHONE && TARGET_OS_LINUX);
}

TEST(bridging_moves_ownership)
{
	CFTypeRef reference;

	@autoreleasepool {
		reference = CFBridgingRetain([Node named:@"bridged"]);
		CFRelease(CFRetain(reference));
	}
	CHECK_EVENTS("");
	@autoreleasepool {
		CHECK_TEXT([CFBridgingRelease(reference) name], "bridged");
	}
	CHECK_EVENTS("bridged");
}

TEST(locks_exclude)
{
	static os_unfair_lock lock = OS_UNFAIR_LOCK_INIT;
	static OSSpinLock spin_lock = OS_SPINLOCK_INIT;
	static int32_t counted, atomic;

	dispatch_group_t group = dispatch_group_create();

	for (int i = 0; i < 8; i++)
		dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{
			int seen;

			os_unfair_lock_lock(&lock);
			seen = counted;
			usleep(1000);
			counted = seen + 1;
			os_unfair_lock_unlock(&lock);
			OSAtomicIncrement32(&atomic);
		});
	dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
	CHECK(counted == 8 && atomic == 8);
	OSSpinLockLock(&spin_lock);
	CHECK(!OSSpinLockTry(&spin_lock));
}

TEST(rectangles_may_be_inside_out)
{
	CHECK(CGRectEqualToRect(CGRectMake(4, 6, -3, -4),
				NSMakeRect(1, 2, 3, 4)));
	CHECK(CGRectGetMaxY(CGRectMake(4, 6, -3, -4)) == 6);
}

TEST(the_clock_counts_nanoseconds)
{
	uint64_t start = mach_absolute_time();

	usleep(1000);
	CHECK(mach_absolute_time() - start >= NSEC_PER_MSEC);
}

TEST(absolute_time_is_the_dates)
{
	CHECK(fabs(CFAbsoluteTimeGetCurrent() -
		   NSDate.timeIntervalSinceReferenceDate) < 60);
}

TEST(available_is_true_off_a_mac)
{
	if (@available(macOS 13, *))
		event("available");
	CHECK_EVENTS("available");
}
