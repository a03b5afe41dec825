// SPDX-License-Identifier: MIT
/* What becomes of a message that no method and no hook has taken. */

#include <stdlib.h>

#include "core/base/report.h"
#include "core/kernel/backtrace.h"
#include "gnu/class/selector.h"
#include "lookup.h"

/*
 * For trampoline.S. @arguments and the result are as for __builtin_apply(), but
 * NULL stands for a result of zero.
 */
void *kobjc_forward(id receiver, SEL sel, void *arguments)
{
	SEL forward = &kobjc_own_selectors[KOBJC_SEL_FORWARD];
	SEL refuse = &kobjc_own_selectors[KOBJC_SEL_DOES_NOT_RECOGNIZE];
	Class cls = receiver->isa;
	IMP imp = kobjc_find_optional_imp(cls, forward);

	if (imp)
		return imp(receiver, forward, sel, arguments);

	imp = kobjc_find_optional_imp(cls, refuse);
	if (!imp) {
		kobjc_report("%c[%s %s]: unrecognized selector sent to %p",
			     kobjc_class_is(cls, KOBJC_INFO_META) ? '+' : '-',
			     cls->name, sel_getName(sel), (void *)receiver);
		kobjc_report_backtrace(__builtin_return_address(0));
		abort();
	}
	imp(receiver, refuse, sel);
	return NULL;
}
