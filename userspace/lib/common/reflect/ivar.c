// SPDX-License-Identifier: MIT
/* Finding and adding instance variables. */

#include <string.h>

#include "core/base/storage.h"
#include "core/base/vector.h"
#include "ivar.h"

Ivar kobjc_find_own_ivar(Class cls, const char *name)
{
	struct objc_ivar *ivars;
	size_t count = kobjc_own_ivars(cls, &ivars);

	for (size_t i = 0; i < count; i++)
		if (kobjc_ivar_is_listed(&ivars[i]) && ivars[i].name &&
		    !strcmp(ivars[i].name, name))
			return &ivars[i];
	return NULL;
}

Ivar kobjc_find_ivar(Class cls, const char *name)
{
	Ivar ivar = NULL;

	for (; cls && !ivar; cls = class_getSuperclass(cls))
		ivar = kobjc_find_own_ivar(cls, name);
	return ivar;
}

KOBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char *name)
{
	return cls && name && kobjc_shows_ivars(cls) ?
		       kobjc_find_ivar(cls, name) :
		       NULL;
}

KOBJC_EXPORT Ivar *class_copyIvarList(Class cls, unsigned int *count)
{
	struct kobjc_vector result = {};
	struct objc_ivar *ivars;
	size_t total = cls && kobjc_shows_ivars(cls) ?
			       kobjc_own_ivars(cls, &ivars) :
			       0;

	for (size_t i = 0; i < total; i++)
		if (kobjc_ivar_is_listed(&ivars[i]))
			kobjc_vector_add(&result, &ivars[i]);
	return (Ivar *)kobjc_vector_finish(&result, count);
}

KOBJC_EXPORT const char *ivar_getName(Ivar ivar)
{
	return ivar ? ivar->name : NULL;
}

KOBJC_EXPORT const char *ivar_getTypeEncoding(Ivar ivar)
{
	return ivar ? ivar->type : NULL;
}

KOBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar)
{
	return ivar ? kobjc_ivar_offset(ivar) : 0;
}

/*
 * A list is full when its count is a power of two. An outgrown one stays until
 * the class goes, since the program may hold Ivars that point into it.
 */
void kobjc_append_ivar(Class cls, struct kobjc_ivar_list **field,
		       const struct objc_ivar *ivar)
{
	struct kobjc_ivar_list *old = *field, *list = old;
	uint32_t count = old ? old->count : 0;

	if (!(count & (count - 1))) {
		size_t capacity = count ? 2 * (size_t)count : 1;

		list = kobjc_class_calloc(
			cls, sizeof(*list) + capacity * sizeof(*ivar));
		if (old)
			memcpy(list->ivars, old->ivars, count * sizeof(*ivar));
	}
	list->ivars[count] = *ivar;
	__atomic_store_n(&list->count, count + 1, __ATOMIC_RELEASE);
	__atomic_store_n(field, list, __ATOMIC_RELEASE);
}
