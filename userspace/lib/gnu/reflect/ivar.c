// SPDX-License-Identifier: MIT
/* Instance variables: adding them, and their values. */

#include "common/reflect/ivar.h"
#include "core/base/storage.h"
#include "gnu/class/class.h"
#include "gnu/object/alignment.h"

/* The kernel would refuse to register a larger class, which is fatal. */
#define MAX_INSTANCE_SIZE_LOG2 30

KOBJC_EXPORT BOOL class_addIvar(Class cls, const char *name, size_t size,
				unsigned char alignment_log2, const char *type)
{
	const size_t limit = 1UL << MAX_INSTANCE_SIZE_LOG2;
	size_t mask, offset;

	if (!cls || kobjc_shows_ivars(cls) ||
	    kobjc_class_is(cls, KOBJC_INFO_META) || !name || !*name || !type ||
	    !size || size > limit || alignment_log2 > MAX_INSTANCE_SIZE_LOG2 ||
	    kobjc_find_ivar(cls, name))
		return false;
	mask = (1UL << alignment_log2) - 1;
	offset = (cls->instance_size + mask) & ~mask;
	if (offset + size > limit)
		return false;

	kobjc_append_ivar(cls, &cls->ivars,
			  &(struct objc_ivar){ kobjc_class_strdup(cls, name),
					       kobjc_class_strdup(cls, type),
					       (int)offset });
	cls->instance_size = (long)(offset + size);
	kobjc_raise_alignment(cls, mask + 1);
	return true;
}

KOBJC_EXPORT id object_getIvar(id object, Ivar ivar)
{
	return object && ivar ? *(id *)((char *)object + ivar->offset) : NULL;
}

KOBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value)
{
	if (object && ivar)
		*(id *)((char *)object + ivar->offset) = value;
}

KOBJC_EXPORT Ivar object_getInstanceVariable(id object, const char *name,
					     void **value)
{
	Ivar ivar = object ? class_getInstanceVariable(object->isa, name) :
			     NULL;

	if (ivar && value)
		*value = object_getIvar(object, ivar);
	return ivar;
}
