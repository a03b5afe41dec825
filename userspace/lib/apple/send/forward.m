// SPDX-License-Identifier: MIT
/* Sends that have missed, and messages that a class has no method for. */

#include <errno.h>
#include <objc/message.h>
#include <stdlib.h>

#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "core/kernel/backtrace.h"
#include "core/kernel/device.h"
#include "core/kernel/selector.h"
#include "lookup.h"
#include "send.h"

void *kobjc_forward_handler;
void *kobjc_forward_stret_handler;
IMP (*kobjc_invocation_forwarder)(id receiver, SEL sel);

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
	kobjc_report("%c[%s %s]: unrecognized selector sent to %s %p",
		     object_isClass(self) ? '+' : '-',
		     object_getClassName(self), sel_getName(sel),
		     object_isClass(self) ? "class" : "instance", (void *)self);
	kobjc_report_backtrace(__builtin_return_address(0));
	abort();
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

/* For a message that has neither a method nor another target. */
static IMP last_resort(id self, SEL sel)
{
	if (kobjc_invocation_forwarder)
		return kobjc_invocation_forwarder(self, sel);
	take_step(self, @selector(doesNotRecognizeSelector:), sel);
	kobjc_die_unrecognized(self, sel);
}

/*
 * Foundation calls _objc_msgForward whatever the type of the result. On x86-64
 * the address for a structure then comes before the receiver.
 */
static bool starts_with_result(const struct kobjc_message *message)
{
	return kobjc_invocation_forwarder &&
	       !kobjc_is_selector(message->selector);
}

IMP kobjc_forward(struct kobjc_message *message, bool stret)
{
	void **handler = stret ? &kobjc_forward_stret_handler :
				 &kobjc_forward_handler;
	IMP imp;

	if (!stret && starts_with_result(message))
		return kobjc_forward((void *)&message->selector, true);
	while (!(imp = __atomic_load_n(handler, __ATOMIC_ACQUIRE))) {
		id self = message->receiver;
		SEL sel = message->selector;
		id target;

		if (is_forwarded_step(self, sel))
			return (IMP)skip_step;
		target = take_step(
			self, @selector(forwardingTargetForSelector:), sel);
		if (!target || target == self)
			return last_resort(self, sel);
		message->receiver = target;
		imp = find_method(message, object_getClass(target));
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
