// SPDX-License-Identifier: MIT
/*
 * Key-value observing gives methods to single objects. As on a Mac, the observed
 * instances of a class move to one subclass, NSKVONotifying_Name, which -class
 * does not show. A setter there is harmless to an object whose key nobody
 * observes, and no class has to be made or freed for each object.
 */
#include <stdio.h>
#include <stdlib.h>

#include <objc/objc-gnustep.h>
#include <objc/objc-sync.h>

#include "apple/object/message.h"
#include "core/base/report.h"

/* Associates a class with that subclass, and is the lock for making one. */
static id subclass_key;

/* The class from which @obj has been moved, perhaps to be moved again since. */
static Class original_class(id obj)
{
	Class cls = kobjc_isa(obj);

	while (!(kobjc_class(cls)->ro->flags & KOBJC_RO_OBSERVED))
		cls = class_getSuperclass(cls);
	return class_getSuperclass(cls);
}

/* The original may have its own idea of what to answer. */
static Class visible_class(id self, SEL sel)
{
	Class original = original_class(self);
	IMP inherited = kobjc_find_imp(original, sel, 0);
	Class cls = inherited ? ((Class(*)(id, SEL))inherited)(self, sel) :
				kobjc_isa(self);

	return cls == kobjc_isa(self) ? original : cls;
}

/* Or the original's +initialize would run again. */
static void initialize(void)
{
}

static Class make_subclass(Class original)
{
	Class subclass = Nil;

	/* The name may be taken: a plug-in can be loaded more than once. */
	for (int i = 0; !subclass; i++) {
		char *name;

		if (asprintf(&name, "NSKVONotifying_%s%.0d",
			     class_getName(original), i) < 0)
			kobjc_fatal("out of memory");
		subclass = objc_allocateClassPair(original, name, 0);
		if (!subclass && !objc_lookUpClass(name))
			kobjc_fatal("cannot make the class %s", name);
		free(name);
	}
	kobjc_class(subclass)->ro->flags |= KOBJC_RO_OBSERVED;
	kobjc_class(subclass)->isa->ro->flags |= KOBJC_RO_OBSERVED;
	class_addMethod(subclass, @selector(class), (IMP)visible_class,
			"#16@0:8");
	class_addMethod(kobjc_isa(subclass), @selector(initialize), initialize,
			"v16@0:8");
	objc_registerClassPair(subclass);
	return subclass;
}

static Class subclass_for(Class original)
{
	Class subclass;

	objc_sync_enter((id)&subclass_key);
	subclass = objc_getAssociatedObject(original, &subclass_key);
	if (!subclass) {
		subclass = make_subclass(original);
		objc_setAssociatedObject(original, &subclass_key, subclass,
					 OBJC_ASSOCIATION_ASSIGN);
	}
	objc_sync_exit((id)&subclass_key);
	return subclass;
}

/* An observed class object gets the subclass's metaclass. */
static Class move_to_subclass(id obj)
{
	Class cls = kobjc_isa(obj);

	if (kobjc_class(cls)->ro->flags & KOBJC_RO_OBSERVED)
		return cls;
	cls = class_isMetaClass(cls) ? kobjc_isa(subclass_for((Class)obj)) :
				       subclass_for(cls);
	object_setClass(obj, cls);
	return cls;
}

BOOL object_addMethod_np(id obj, SEL sel, IMP imp, const char *types)
{
	Class cls = move_to_subclass(obj);

	return kobjc_find_imp(cls, sel, 0) != imp &&
	       class_addMethod(cls, sel, imp, types);
}

IMP object_replaceMethod_np(id obj, SEL sel, IMP imp, const char *types)
{
	Class cls = move_to_subclass(obj);

	if (kobjc_find_imp(cls, sel, 0) == imp)
		return imp;
	return class_replaceMethod(cls, sel, imp, types);
}
