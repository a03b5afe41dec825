// SPDX-License-Identifier: MIT
/*
 * A library of a group: the class MEMBER, a subclass of BASE if that is defined.
 * Compiled as C, it has a function in place of each class.
 */
#ifdef __OBJC__

#ifdef BASE
__attribute__((objc_root_class))
@interface BASE
@end
@interface MEMBER : BASE
@end
#else
__attribute__((objc_root_class))
@interface MEMBER
@end
#endif

@implementation MEMBER
+ (SEL)member
{
	return @selector(member);
}
@end

#elif defined(BASE)

int BASE(void);

int MEMBER(void)
{
	return BASE() + 1;
}

#else

int MEMBER(void)
{
	return 1;
}

#endif
