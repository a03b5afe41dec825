// SPDX-License-Identifier: MIT
/* What changes in the runtime once Base is loaded, and the hooks that Base sets. */
#include <Block.h>
#include <objc/objc-gnustep.h>

#include "apple/object/message.h"
#include "apple/send/send.h"
#include "gnustep.h"
#include "invocation.h"

void (*_objc_load_callback)(Class cls, Category category);

extern struct objc_class root __asm__("OBJC_CLASS_$_NSObject");
extern struct objc_class stack_block __asm__("OBJC_CLASS_$___NSStackBlock__");
extern struct objc_class
	string_stand_in __asm__("OBJC_CLASS_$___NSStringClassNotSupplied");

void _objc_start_foundation(Class string_class, void (*mutated)(id collection))
{
	objc_setEnumerationMutationHandler(mutated);
	kobjc_invocation_forwarder = kobjc_forward_as_invocation;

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
