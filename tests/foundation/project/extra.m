// SPDX-License-Identifier: MIT
/* A class in a bundle. */
#import <Foundation/Foundation.h>

@interface Extra : NSObject
@end

@implementation Extra
@end
