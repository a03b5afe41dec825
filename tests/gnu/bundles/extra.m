// SPDX-License-Identifier: MIT
/* The bundle that foundation.m loads with NSBundle. */

#import <Foundation/NSString.h>

@interface Extra : NSObject
@end

@implementation Extra
@end

@implementation NSObject (Extra)

- (NSString *)origin
{
	return @"the bundle";
}

@end
