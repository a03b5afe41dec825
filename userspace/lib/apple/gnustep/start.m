// SPDX-License-Identifier: MIT
/* What changes in the runtime once Base is loaded, and the hooks that Base sets. */
#include <Block.h>
#include <objc/objc-gnustep.h>

#include "apple/object/message.h"
#include "apple/send/send.h"
#include "gnustep.h"

IMP (*__objc_msg_forward2)(id receiver, SEL sel);
void (*_objc_load_callback)(Class cls, Category category);

extern struct objc_class root __asm__("OBJC_CLASS_$_NSObject");
extern struct objc_class stack_block __asm__("OBJC_CLASS_$___NSStackBlock__");
extern struct objc_class
	string_stand_in __asm__("OBJC_CLASS_$___NSStringClassNotSupplied");

/*
 * Without a signature Base throws at once, where a Mac first sends
 * -doesNotRecognizeSelector:. Only an override could tell the difference.
 */
static IMP forward_as_invocation(id self, SEL sel)
{
	SEL refuse = @selector(doesNotRecognizeSelector:);
	SEL describe = @selector(methodSignatureForSelector:);
	IMP refusal = kobjc_optional_method(self, refuse);

	if (refusal && refusal != kobjc_find_imp((Class)&root, refuse, 0) &&
	    kobjc_optional_method(self, describe) &&
	    !KOBJC_SEND(id, SEL)(self, describe, sel))
		KOBJC_SEND(void, SEL)(self, refuse, sel);
	return __objc_msg_forward2(self, sel);
}

void _objc_start_foundation(Class string_class, void (*mutated)(id collection))
{
	objc_setEnumerationMutationHandler(mutated);
	kobjc_invocation_forwarder = forward_as_invocation;

	/* Base keeps a block by sending it -retain. */
	kobjc_copied_by_retain = (Class)&stack_block;
	class_replaceMethod((Class)&stack_block, @selector(retain),
			    (IMP)_Block_copy, "@16@0:8");

	/* The literals of an image that was linked with libkobjc ahead of Base. */
	class_setSuperclass((Class)&string_stand_in, string_class);

	/* If Base has come with dlopen(), its +initialize is overdue. */
	if (kobjc_root_has_initialized)
		kobjc_send((id)&root, @selector(initialize));
}

void kobjc_announce_classes(const struct kobjc_image *image)
{
	void (*callback)(Class, Category) = _objc_load_callback;

	for (struct objc_class **cls = image->classes.start;
	     callback && cls < image->classes.stop; cls++)
		callback((Class)*cls, NULL);
}
