// SPDX-License-Identifier: MIT
/* Asking an object who should get a message in its place. */
#include "forwarding.h"

#include "object/message.h"

id kobjc_forwarding_target(id self, SEL sel)
{
	SEL question = @selector(forwardingTargetForSelector:);
	IMP imp = kobjc_optional_method(self, question);
	id target = imp ? ((id(*)(id, SEL, SEL))imp)(self, question, sel) : nil;

	return target == self ? nil : target;
}
