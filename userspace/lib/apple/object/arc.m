// SPDX-License-Identifier: MIT
/*
 * Strong references, and the calls that clang emits in place of messages.
 *
 * Each of those sends its message. A warm send costs no more than a test for
 * an override would, and it is right whenever a category or a swizzle comes.
 */
#include <objc/objc-arc.h>

#include "count.h"
#include "message.h"

IMP kobjc_plain_retain, kobjc_plain_retain_weak, kobjc_plain_try_retain;
Class kobjc_copied_by_retain;

id _objc_rootRetain(id obj)
{
	kobjc_count_up(obj, 0);
	return obj;
}

bool _objc_rootTryRetain(id obj)
{
	return kobjc_count_up(obj, KOBJC_COUNT_DEALLOCATING);
}

bool _objc_rootReleaseWasZero(id obj)
{
	return kobjc_count_down(obj);
}

void _objc_rootRelease(id obj)
{
	if (kobjc_count_down(obj))
		kobjc_send(obj, @selector(dealloc));
}

bool _objc_rootIsDeallocating(id obj)
{
	return kobjc_is_deallocating(obj);
}

uintptr_t _objc_rootRetainCount(id obj)
{
	return kobjc_count_read(obj) / KOBJC_COUNT_ONE + 1;
}

id objc_retain(id obj)
{
	if (!obj || kobjc_unlikely(kobjc_isa(obj) == kobjc_copied_by_retain))
		return obj;
	return kobjc_send(obj, @selector(retain));
}

void objc_release(id obj)
{
	if (obj)
		kobjc_send(obj, @selector(release));
}

id objc_autorelease(id obj)
{
	return obj ? kobjc_send(obj, @selector(autorelease)) : nil;
}

id objc_retainAutorelease(id obj)
{
	return objc_autorelease(objc_retain(obj));
}

void objc_storeStrong(id *location, id obj)
{
	id old = *location;

	if (obj == old)
		return;
	objc_retain(obj);
	*location = obj;
	objc_release(old);
}

id objc_alloc(Class cls)
{
	return cls ? kobjc_send(cls, @selector(alloc)) : nil;
}

id objc_allocWithZone(Class cls)
{
	return KOBJC_SEND(id, void *)(cls, @selector(allocWithZone:), NULL);
}

id objc_alloc_init(Class cls)
{
	id obj = objc_alloc(cls);

	return obj ? kobjc_send(obj, @selector(init)) : nil;
}

id objc_opt_new(Class cls)
{
	return KOBJC_SEND(id)(cls, @selector(new));
}

id objc_opt_self(id obj)
{
	return KOBJC_SEND(id)(obj, @selector(self));
}

Class objc_opt_class(id obj)
{
	return KOBJC_SEND(Class)(obj, @selector(class));
}

BOOL objc_opt_isKindOfClass(id obj, Class cls)
{
	return KOBJC_SEND(BOOL, Class)(obj, @selector(isKindOfClass:), cls);
}

BOOL objc_opt_respondsToSelector(id obj, SEL sel)
{
	return KOBJC_SEND(BOOL, SEL)(obj, @selector(respondsToSelector:), sel);
}
