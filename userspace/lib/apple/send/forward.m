// SPDX-License-Identifier: MIT
/* Sends that have missed, and messages that a class has no method for. */

#include <errno.h>
#include <objc/message.h>

#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "lookup.h"
#include "send.h"

void *kobjc_forward_handler;
void *kobjc_forward_stret_handler;

void objc_setForwardHandler(void *handler, void *stret_handler)
{
	kobjc_happens_before(KOBJC_CHANGES);
	__atomic_store_n(&kobjc_forward_handler, handler, __ATOMIC_RELEASE);
	__atomic_store_n(&kobjc_forward_stret_handler, stret_handler,
			 __ATOMIC_RELEASE);
}

/* Leaves errno as the caller of the method had it. */
static IMP find_method(const struct kobjc_message *message, Class cls)
{
	int saved_errno = errno;
	IMP imp = kobjc_find_imp_for(message->receiver, cls, message->selector,
				     KOBJC_AS_A_MESSAGE);

	errno = saved_errno;
	return imp;
}

void kobjc_die_unrecognized(id self, SEL sel)
{
	kobjc_fatal("%c[%s %s]: unrecognized selector sent to %s %p",
		    object_isClass(self) ? '+' : '-', object_getClassName(self),
		    sel_getName(sel),
		    object_isClass(self) ? "class" : "instance", (void *)self);
}

static IMP find_step(id self, SEL step)
{
	return kobjc_find_imp(object_getClass(self), step,
			      KOBJC_LOOKUP_INITIALIZE);
}

/* A mock may have _objc_msgForward as a step's method, which would never end. */
static bool is_forwarded_step(id self, SEL sel)
{
	return (sel == @selector(forwardingTargetForSelector:) ||
		sel == @selector(doesNotRecognizeSelector:)) &&
	       find_step(self, sel);
}

static id skip_step(void)
{
	return nil;
}

/* Sends @step if @self has it. The second search is the one that a trace shows. */
static id take_step(id self, SEL step, SEL sel)
{
	IMP imp = find_step(self, step);

	if (imp)
		imp = kobjc_find_imp(object_getClass(self), step,
				     KOBJC_AS_A_MESSAGE);
	return imp ? ((id(*)(id, SEL, SEL))imp)(self, step, sel) : nil;
}

/* What -forwardingTargetForSelector: names. Without another, it never returns. */
static id forwarding_target(id self, SEL sel)
{
	id target =
		take_step(self, @selector(forwardingTargetForSelector:), sel);

	if (target && target != self)
		return target;
	take_step(self, @selector(doesNotRecognizeSelector:), sel);
	kobjc_die_unrecognized(self, sel);
}

IMP kobjc_forward(struct kobjc_message *message, bool stret)
{
	void **handler = stret ? &kobjc_forward_stret_handler :
				 &kobjc_forward_handler;
	IMP imp;

	while (!(imp = __atomic_load_n(handler, __ATOMIC_ACQUIRE))) {
		if (is_forwarded_step(message->receiver, message->selector))
			return (IMP)skip_step;
		message->receiver =
			forwarding_target(message->receiver, message->selector);
		imp = find_method(message, object_getClass(message->receiver));
		if (imp)
			break;
	}
	kobjc_happens_after(KOBJC_CHANGES);
	return imp;
}

IMP kobjc_miss(struct kobjc_message *message, bool stret, Class cls)
{
	return find_method(message, cls) ?: kobjc_forward(message, stret);
}
