/* SPDX-License-Identifier: MIT */
/* A superclass with more ivars than its subclasses are told of. */
#include <objc/NSObject.h>

@interface Ledger : NSObject {
	long pages;
}
@property long entries;
- (void)refuse;
@end
