// SPDX-License-Identifier: MIT
/*
 * Methods: finding, adding and changing them. The kernel decides which IMP a
 * method has. The Method repeats it, so that reading one costs no request.
 */

#include "core/dispatch/change.h"
#include "core/kernel/list.h"
#include "front-end.h"
#include "gnu/class/selector.h"
#include "gnu/loader/define.h"
#include "gnu/send/lookup.h"
#include "gnu/thread/lock.h"

KOBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL sel)
{
	Method method = cls && sel ? kobjc_find_method(cls, sel) : NULL;

	if (method || !cls || !sel || kobjc_class_is(cls, KOBJC_INFO_META))
		return method;
	return kobjc_resolve(NULL, cls, sel) ? kobjc_find_method(cls, sel) :
					       NULL;
}

/* The resolver of a class that has had no message is not asked. */
KOBJC_EXPORT Method class_getClassMethod(Class cls, SEL sel)
{
	Method method = cls && sel ? kobjc_find_method(cls->isa, sel) : NULL;

	if (method || !cls || !sel || !kobjc_class_is(cls, KOBJC_INFO_MESSAGED))
		return method;
	return kobjc_resolve((id)cls, cls->isa, sel) ?
		       kobjc_find_method(cls->isa, sel) :
		       NULL;
}

KOBJC_EXPORT Method *class_copyMethodList(Class cls, unsigned int *count)
{
	if (cls)
		kobjc_require_mapped(cls);
	return (Method *)kobjc_copy_list(KOBJC_LIST_METHODS, cls, count);
}

KOBJC_EXPORT BOOL class_addMethod(Class cls, SEL sel, IMP imp,
				  const char *types)
{
	Method method;

	if (!cls || !sel || !imp || !types || !*types)
		return false;
	kobjc_require_mapped(cls);
	sel = sel_registerTypedName(sel_getName(sel), types);

	KOBJC_HOLD(kobjc_table_lock);
	method = kobjc_add_method(cls, sel->name, types, (uintptr_t)imp, NULL);
	if (method && kobjc_class_is(cls, KOBJC_INFO_META))
		kobjc_note_class_method(cls, method);
	return !!method;
}

/* The caller holds the table lock. Returns the IMP that @method had. */
static IMP change_imp(uint32_t how, Method method, Method other, IMP imp)
{
	IMP previous =
		(IMP)kobjc_change_imp(how, method, other, (uintptr_t)imp);

	__atomic_store_n(&method->imp, imp, __ATOMIC_RELEASE);
	return previous;
}

KOBJC_EXPORT IMP method_setImplementation(Method method, IMP imp)
{
	if (!method || !imp)
		return NULL;

	KOBJC_HOLD(kobjc_table_lock);
	return change_imp(KOBJC_METHOD_SET, method, NULL, imp);
}

KOBJC_EXPORT void method_exchangeImplementations(Method a, Method b)
{
	if (!a || !b)
		return;

	KOBJC_HOLD(kobjc_table_lock);
	__atomic_store_n(&b->imp,
			 change_imp(KOBJC_METHOD_EXCHANGE, a, b, b->imp),
			 __ATOMIC_RELEASE);
}

/* Unlike Apple's, this changes an inherited method where it is. */
KOBJC_EXPORT IMP class_replaceMethod(Class cls, SEL sel, IMP imp,
				     const char *types)
{
	Method method;

	if (!cls || !sel || !imp || !types)
		return NULL;
	method = kobjc_find_method(cls, sel);
	if (method)
		return method_setImplementation(method, imp);
	class_addMethod(cls, sel, imp, types);
	return NULL;
}

KOBJC_EXPORT SEL method_getName(Method method)
{
	return method ? sel_registerTypedName(method->name, method->types) :
			NULL;
}

KOBJC_EXPORT IMP method_getImplementation(Method method)
{
	return method ? __atomic_load_n(&method->imp, __ATOMIC_ACQUIRE) : NULL;
}
