/* SPDX-License-Identifier: MIT */
/* What GNUstep knows as a slot is a Method. */
#ifndef _OBJC_SLOT_H_
#define _OBJC_SLOT_H_

#include <objc/objc-gnustep.h>

struct objc_slot {
	const char *name;
	const char *types;
	/* As compiled: method_getImplementation() gives the current one. */
	IMP method;
};

/* Key-value coding keeps an IMP until this moves. */
#define objc_method_cache_version _objc_method_generation()

static inline struct objc_slot *objc_get_slot(Class cls, SEL sel)
{
	return (struct objc_slot *)class_getInstanceMethod(cls, sel);
}

static inline struct objc_slot2 *objc_get_slot2(Class cls, SEL sel,
						uint64_t *version)
{
	if (version)
		*version = objc_method_cache_version;
	return (struct objc_slot2 *)class_getInstanceMethod(cls, sel);
}

#endif /* _OBJC_SLOT_H_ */
