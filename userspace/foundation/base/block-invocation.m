// SPDX-License-Identifier: MIT
/*
 * Linked into Base. On a Mac an NSInvocation with a block's signature calls its
 * target, a block, and mocking and hooking libraries rely on that. Base would
 * send a message, taking the block's first argument for the selector.
 */
#define EXPOSE_NSInvocation_IVARS 1
#import <Foundation/Foundation.h>
#import <GSInvocation.h>
#import <cifframe.h>

struct block {
	Class isa;
	int flags;
	int reserved;
	IMP function;
};

static void (*send_message)(id self, SEL sel, id target);

/* The result comes first in @info, and then the receiver. */
static bool is_for_block(const NSArgumentInfo *info)
{
	return !strncmp(info[1].type, "@?", 2);
}

@implementation GSFFIInvocation (Blocks)

- (void)kobjc_invokeWithTarget:(id)target
{
	if (!target || !is_for_block(_inf)) {
		send_message(self, _cmd, target);
		return;
	}
	CLEAR_RETURN_VALUE_IF_OBJECT;
	_validReturn = NO;
	cifframe_set_arg(_cframe, 0, &target, sizeof(target));
	GSFFIInvokeWithTargetAndImp(self, target,
				    ((struct block *)target)->function);
	if (*_inf[0].type != _C_VOID)
		cifframe_decode_arg(_inf[0].type, _retval);
	RETAIN_RETURN_VALUE;
	_validReturn = YES;
}

/* Base would keep argument 1 as a selector, whatever its size. */
- (void)setArgument:(void *)value atIndex:(NSInteger)index
{
	if (index == 1 && _numArgs > 1 && is_for_block(_inf))
		cifframe_set_arg(_cframe, 1, value, _inf[2].size);
	else
		[super setArgument:value atIndex:index];
}

- (void)getArgument:(void *)value atIndex:(NSInteger)index
{
	if (index == 1 && _numArgs > 1 && is_for_block(_inf))
		cifframe_get_arg(_cframe, 1, value, _inf[2].size);
	else
		[super getArgument:value atIndex:index];
}

+ (void)initialize
{
	Method ours = class_getInstanceMethod(self, @selector
					      (kobjc_invokeWithTarget:));

	if (self == [GSFFIInvocation class])
		send_message = (void *)class_replaceMethod(
			self, @selector(invokeWithTarget:),
			method_getImplementation(ours),
			method_getTypeEncoding(ours));
}

@end
