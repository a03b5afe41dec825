// SPDX-License-Identifier: MIT
/* Sends that have missed, and messages that a class has no method for. */

#include <errno.h>
#include <objc/message.h>

#include "kernel/report.h"
#include "lookup.h"
#include "send.h"

void *kobjc_forward_handler;
void *kobjc_forward_stret_handler;

void objc_setForwardHandler(void *handler, void *stret_handler)
{
	__atomic_store_n(&kobjc_forward_handler, handler, __ATOMIC_RELEASE);
	__atomic_store_n(&kobjc_forward_stret_handler, stret_handler,
			 __ATOMIC_RELEASE);
}

/* Leaves errno as the caller of the method had it. */
static IMP find_method(Class cls, SEL sel)
{
	int saved_errno = errno;
	IMP imp = kobjc_find_imp(cls, sel, KOBJC_AS_A_MESSAGE);

	errno = saved_errno;
	return imp;
}

/* What -forwardingTargetForSelector: names. Without another object, fatal. */
static id forwarding_target(id self, SEL sel)
{
	SEL question = @selector(forwardingTargetForSelector:);
	IMP imp = kobjc_find_imp(object_getClass(self), question,
				 KOBJC_LOOKUP_INITIALIZE);
	id target = imp ? ((id(*)(id, SEL, SEL))imp)(self, question, sel) : nil;

	if (target && target != self)
		return target;
	kobjc_fatal("%c[%s %s]: unrecognized selector sent to %s %p",
		    object_isClass(self) ? '+' : '-', object_getClassName(self),
		    sel_getName(sel),
		    object_isClass(self) ? "class" : "instance", (void *)self);
}

IMP kobjc_forward(struct kobjc_message *message, bool stret)
{
	void **handler = stret ? &kobjc_forward_stret_handler :
				 &kobjc_forward_handler;
	IMP imp;

	while (!(imp = __atomic_load_n(handler, __ATOMIC_ACQUIRE))) {
		message->receiver =
			forwarding_target(message->receiver, message->selector);
		imp = find_method(object_getClass(message->receiver),
				  message->selector);
		if (imp)
			break;
	}
	return imp;
}

IMP kobjc_miss(struct kobjc_message *message, bool stret, Class cls)
{
	return find_method(cls, message->selector) ?:
		       kobjc_forward(message, stret);
}
