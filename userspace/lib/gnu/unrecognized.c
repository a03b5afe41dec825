// SPDX-License-Identifier: MIT
/* What becomes of a message that no method and no hook has taken. */

#include "kernel/report.h"
#include "lookup.h"
#include "selector.h"

/* The start of what __builtin_apply_args() gives. */
struct arguments {
	void *stack, *rax, *rdx, *rcx, *rsi, *rdi;
};

static void *deliver(id receiver, SEL sel, struct arguments *arguments)
{
	static struct objc_selector forward = { .name = "forward::" };
	static struct objc_selector refuse = { .name = "doesNotRecognize:" };
	Class cls = receiver->isa;
	IMP imp = kobjc_find_imp(cls, &forward);

	if (imp)
		return imp(receiver, &forward, sel, arguments);

	imp = kobjc_find_imp(cls, &refuse);
	if (!imp)
		kobjc_fatal("%c[%s %s]: unrecognized selector sent to %p",
			    kobjc_class_is(cls, KOBJC_INFO_META) ? '+' : '-',
			    cls->name, sel_getName(sel), (void *)receiver);
	imp(receiver, &refuse, sel);
	return NULL;
}

/* Both are for trampoline.S. NULL stands for a result of zero. */
void *kobjc_forward(struct arguments *arguments)
{
	return deliver(arguments->rdi, arguments->rsi, arguments);
}

void *kobjc_forward_stret(struct arguments *arguments)
{
	return deliver(arguments->rsi, arguments->rdx, arguments);
}
