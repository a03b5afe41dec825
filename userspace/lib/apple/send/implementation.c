// SPDX-License-Identifier: MIT
/* What a message would run, for a program that asks without sending it. */

#include <objc/message.h>

#include "lookup.h"

IMP class_getMethodImplementation(Class cls, SEL sel)
{
	IMP imp;

	if (!cls || !sel)
		return NULL;
	imp = kobjc_find_imp(cls, sel, KOBJC_AS_IF_A_MESSAGE);
	return imp ?: _objc_msgForward;
}

BOOL class_respondsToSelector(Class cls, SEL sel)
{
	return cls && sel && kobjc_find_imp(cls, sel, KOBJC_LOOKUP_RESOLVE);
}
