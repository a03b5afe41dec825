// SPDX-License-Identifier: MIT
/* Making @[] and @{} with the program's own NSArray and NSDictionary. */
#include "apple/object/empty-literal.h"

#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <stdlib.h>

#include "apple/object/immortal.h"
#include "apple/object/message.h"
#include "core/base/report.h"
#include "core/kernel/startup.h"

static const char *class_name(const struct kobjc_empty_literal *literal)
{
	return literal->is_dictionary ? "NSDictionary" : "NSArray";
}

/* Asks no resolver, and so runs none of the program's code. */
static bool has_class_method(Class cls, SEL sel)
{
	return cls && kobjc_find_imp(object_getClass(cls), sel, 0);
}

/*
 * A framework may have the name only as a @compatibility_alias, which leaves no
 * trace. It is then the class that introduces @sel, if there is just one.
 */
static Class find_aliased_class(SEL sel)
{
	unsigned int count, matches = 0;
	Class *classes = objc_copyClassList(&count), found = Nil;

	for (unsigned int i = 0; i < count; i++) {
		if (has_class_method(classes[i], sel) &&
		    !has_class_method(class_getSuperclass(classes[i]), sel)) {
			found = classes[i];
			matches++;
		}
	}
	free((void *)classes);
	return matches == 1 ? found : Nil;
}

/* Sends what clang would for a literal with elements. Nil if nothing answers. */
static id make(const struct kobjc_empty_literal *literal)
{
	static const id none[1];
	SEL sel = literal->is_dictionary ? @selector
			  (dictionaryWithObjects:forKeys:count:) :
					   @selector(arrayWithObjects:count:);
	Class cls = objc_getClass(class_name(literal)) ?:
							 find_aliased_class(sel);

	if (!class_respondsToSelector(object_getClass(cls), sel))
		return nil;
	if (literal->is_dictionary)
		return KOBJC_SEND(id, const id *, const id *,
				  NSUInteger)(cls, sel, none, none, 0);
	return KOBJC_SEND(id, const id *, NSUInteger)(cls, sel, none, 0);
}

void _objc_make_empty_literal(struct kobjc_empty_literal *literal)
{
	void *unmade = literal;

	if (__atomic_load_n(literal->variable, __ATOMIC_ACQUIRE) != unmade ||
	    kobjc_try_startup())
		return;
	@autoreleasepool {
		id obj = make(literal);

		if (obj &&
		    __atomic_compare_exchange_n(literal->variable, &unmade, obj,
						false, __ATOMIC_RELEASE,
						__ATOMIC_RELAXED) &&
		    kobjc_optional_method(obj, @selector(retain)))
			objc_retain(obj);
	}
}

/* What a +load or an early constructor finds. It passes on every message. */
OBJC_ROOT_CLASS
OBJC_VISIBLE
@interface __NSEmptyLiteral
@end

@implementation __NSEmptyLiteral

KOBJC_IMMORTAL(-)

- (id)forwardingTargetForSelector:(SEL)sel
{
	struct kobjc_empty_literal *literal = (void *)self;
	id obj;

	_objc_make_empty_literal(literal);
	obj = (id)__atomic_load_n(literal->variable, __ATOMIC_ACQUIRE);
	if (obj == self)
		kobjc_fatal(
			"cannot send %s to an empty literal: no class %s, nor just one other, makes literals",
			sel_getName(sel), class_name(literal));
	return obj;
}

@end
