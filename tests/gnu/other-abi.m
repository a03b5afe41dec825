// SPDX-License-Identifier: MIT
/* Built for GNUstep's own runtime, whose modules have another version. */

__attribute__((objc_root_class))
@interface Other
@end

@implementation Other
@end

int main(void)
{
}
