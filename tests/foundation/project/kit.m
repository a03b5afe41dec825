// SPDX-License-Identifier: MIT
/* A class in a framework. */
#import <Foundation/Foundation.h>

@interface Kit : NSObject
@end

@implementation Kit
@end
