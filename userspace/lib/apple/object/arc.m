// SPDX-License-Identifier: MIT
/* Strong references, and the calls that clang emits in place of messages. */
#include <objc/objc-arc.h>

#include "message.h"
#include "strong.h"

Class kobjc_copied_by_retain;

__attribute__((noinline)) static id count_up(id obj)
{
	kobjc_count_up(obj, 0);
	return obj;
}

void kobjc_send_dealloc(id obj)
{
	kobjc_send(obj, @selector(dealloc));
}

__attribute__((noinline)) static void count_down(id obj)
{
	if (kobjc_count_down(obj))
		kobjc_send_dealloc(obj);
}

id _objc_rootRetain(id obj)
{
	if (kobjc_likely(kobjc_in_heap(obj) ? kobjc_count_up_biased(obj, 0) :
					      kobjc_is_tagged(obj)))
		return obj;
	return count_up(obj);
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
	if (kobjc_unlikely(kobjc_in_heap(obj) ? !kobjc_release_biased(obj) :
						!kobjc_is_tagged(obj)))
		count_down(obj);
}

bool _objc_rootIsDeallocating(id obj)
{
	return kobjc_is_deallocating(obj);
}

uintptr_t _objc_rootRetainCount(id obj)
{
	return kobjc_count_read(obj) / KOBJC_COUNT_ONE + 1;
}

__attribute__((noinline)) id kobjc_retain_slowly(id obj)
{
	Class cls = kobjc_isa(obj);

	if (kobjc_is_plain(cls, KOBJC_PLAIN(RETAIN)))
		return count_up(obj);
	return cls == kobjc_copied_by_retain ?
		       obj :
		       kobjc_send(obj, @selector(retain));
}

__attribute__((noinline)) void kobjc_release_slowly(id obj)
{
	if (kobjc_is_plain(kobjc_isa(obj), KOBJC_PLAIN(RELEASE)))
		count_down(obj);
	else
		kobjc_send(obj, @selector(release));
}

id objc_retain(id obj)
{
	return kobjc_retain(obj);
}

void objc_release(id obj)
{
	kobjc_release(obj);
}

id objc_autorelease(id obj)
{
	return kobjc_is_uncounted(obj) ?
		       obj :
		       kobjc_send(obj, @selector(autorelease));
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
	kobjc_retain(obj);
	*location = obj;
	kobjc_release(old);
}

id objc_alloc(Class cls)
{
	if (!cls)
		return nil;
	if (kobjc_is_plain(kobjc_stored_isa(cls), KOBJC_PLAIN(ALLOC)))
		return objc_allocWithZone(cls);
	return kobjc_send(cls, @selector(alloc));
}

id objc_allocWithZone(Class cls)
{
	SEL sel = @selector(allocWithZone:);

	if (!cls)
		return nil;
	return ((id(*)(id, SEL, void *))kobjc_cached_imp(kobjc_stored_isa(cls),
							 sel))(cls, sel, NULL);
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
