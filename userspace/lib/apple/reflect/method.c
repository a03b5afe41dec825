// SPDX-License-Identifier: MIT
/* Methods: finding, adding and changing them. */

#include <objc/message.h>

#include "apple/send/class.h"
#include "apple/send/lookup.h"
#include "apple/send/send.h"
#include "core/base/report.h"
#include "core/dispatch/change.h"
#include "core/kernel/list.h"
#include "core/kernel/memo.h"
#include "core/kernel/request.h"

/* The +initialize of every root class that has none. It cannot be changed. */
static struct objc_method default_initialize = { "initialize", "v16@0:8",
						 kobjc_nop };

static Method find_method(id subject, Class cls, SEL sel)
{
	struct kobjc_lookup request = {
		.header.flags = KOBJC_LOOKUP_METHOD | KOBJC_LOOKUP_RESOLVE,
		.cls = kobjc_address(cls),
		.selector = kobjc_address(sel),
	};

	if (!cls || !sel)
		return NULL;
	kobjc_lookup(&request, subject);
	if (request.action != KOBJC_ACTION_FOUND)
		return NULL;
	return kobjc_pointer(request.method) ?: &default_initialize;
}

Method class_getInstanceMethod(Class cls, SEL sel)
{
	return find_method(nil, cls, sel);
}

Method class_getClassMethod(Class cls, SEL sel)
{
	if (class_isMetaClass(cls))
		return find_method(nil, cls, sel);
	return find_method((id)cls, object_getClass((id)cls), sel);
}

Method *class_copyMethodList(Class cls, unsigned int *count)
{
	return (Method *)kobjc_copy_list(KOBJC_LIST_METHODS, cls, count);
}

BOOL class_addMethod(Class cls, SEL sel, IMP imp, const char *types)
{
	return cls && sel && imp &&
	       kobjc_add_method(cls, sel_getName(sel), types ?: "",
				(uintptr_t)imp, NULL);
}

IMP class_replaceMethod(Class cls, SEL sel, IMP imp, const char *types)
{
	uintptr_t replaced = 0;

	if (cls && sel && imp)
		kobjc_add_method(cls, sel_getName(sel), types ?: "",
				 (uintptr_t)imp, &replaced);
	return (IMP)replaced;
}

SEL method_getName(Method method)
{
	return method ? sel_registerName(method->name) : NULL;
}

IMP method_getImplementation(Method method)
{
	struct kobjc_method_imp request = { .method = kobjc_address(method) };
	struct kobjc_memo_query query = { KOBJC_MEMO_METHOD_IMP,
					  &request.method,
					  sizeof(request.method), 0 };
	void *imp;

	if (!method)
		return NULL;
	if (method == &default_initialize)
		return method->imp;
	if (kobjc_memo_get_about(&query, KOBJC_CHANGED_ALL, request.method,
				 &imp))
		return (IMP)imp;

	kobjc_request_or_die(METHOD_IMP, &request, "get a method's IMP");
	kobjc_memo_put(&query, kobjc_pointer(request.imp));
	return (IMP)request.imp;
}

static IMP change_imp(uint32_t how, Method method, Method other, IMP imp)
{
	if (method == &default_initialize || other == &default_initialize) {
		kobjc_report(
			"cannot change the +initialize of a root class that has none; add one with class_addMethod()");
		return NULL;
	}
	return (IMP)kobjc_change_imp(how, method, other, (uintptr_t)imp);
}

IMP method_setImplementation(Method method, IMP imp)
{
	return method && imp ? change_imp(KOBJC_METHOD_SET, method, NULL, imp) :
			       NULL;
}

void method_exchangeImplementations(Method a, Method b)
{
	if (a && b)
		change_imp(KOBJC_METHOD_EXCHANGE, a, b, NULL);
}

/* For invoke.S. The selector of @message is at first a Method. */
IMP kobjc_invoke(struct kobjc_message *message)
{
	Method method = (Method)message->selector;

	message->selector = method_getName(method);
	return method_getImplementation(method);
}

void _objc_flush_caches(Class cls)
{
	struct kobjc_subject request = { .cls = kobjc_address(cls) };

	kobjc_request_or_die(FLUSH, &request, "flush a class's cache");
}
