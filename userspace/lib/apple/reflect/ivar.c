// SPDX-License-Identifier: MIT
/* Instance variables: adding them, and their values. */
#include <errno.h>
#include <string.h>

#include <objc/objc-arc.h>

#include "apple/object/layout.h"
#include "common/reflect/ivar.h"
#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/storage.h"
#include "core/kernel/request.h"

/* The kernel's limits. It sees nothing of a class's ivars until it is too late. */
#define MAX_INSTANCE_SIZE (UINT32_C(1) << 30)
#define MAX_IVARS (UINT32_C(1) << 16)

enum ownership {
	OWNERSHIP_UNRETAINED,
	OWNERSHIP_STRONG,
	OWNERSHIP_WEAK,
};

Ivar class_getClassVariable(Class cls, const char *name)
{
	return class_getInstanceVariable(object_getClass((id)cls), name);
}

static bool is_under_construction(Class cls)
{
	return cls->ro->flags & KOBJC_RO_CONSTRUCTING;
}

static BOOL refuse_ivar(enum kobjc_limit limit, uint32_t most)
{
	struct kobjc_header refusal = { .limit = limit, .culprit = most };

	kobjc_warn_on(-E2BIG, &refusal, "add an ivar");
	return NO;
}

BOOL class_addIvar(Class cls, const char *name, size_t size,
		   uint8_t alignment_log2, const char *types)
{
	struct objc_ivar ivar = { .alignment_log2 = alignment_log2 };
	uint64_t mask, offset;

	if (!cls || class_isMetaClass(cls) || alignment_log2 > 30)
		return NO;
	if (name && !*name)
		name = NULL;

	KOBJC_HOLD(kobjc_edit_lock);
	if (!is_under_construction(cls) ||
	    (name && kobjc_find_own_ivar(cls, name)))
		return NO;
	mask = (UINT64_C(1) << alignment_log2) - 1;
	offset = (kobjc_facts_size(kobjc_class_facts(cls)) + mask) & ~mask;
	if (size > MAX_INSTANCE_SIZE || offset + size > MAX_INSTANCE_SIZE)
		return refuse_ivar(KOBJC_LIMIT_INSTANCE_SIZE,
				   MAX_INSTANCE_SIZE);
	if (cls->ro->ivars && cls->ro->ivars->count == MAX_IVARS)
		return refuse_ivar(KOBJC_LIMIT_IVARS, MAX_IVARS);

	/* A whole word, as the compiler gives it. */
	ivar.offset = kobjc_class_calloc(cls, sizeof(uint64_t));
	*ivar.offset = (int32_t)offset;
	ivar.name = name ? kobjc_class_strdup(cls, name) : NULL;
	ivar.type = kobjc_class_strdup(cls, types ? types : "");
	ivar.size = size;
	kobjc_append_ivar(cls, &cls->ro->ivars, &ivar);
	cls->ro->ivars->entry_size = sizeof(ivar);
	kobjc_class_resize(cls, offset + size);
	return YES;
}

const uint8_t *class_getIvarLayout(Class cls)
{
	return cls ? kobjc_realized_ro(cls)->ivar_layout : NULL;
}

const uint8_t *class_getWeakIvarLayout(Class cls)
{
	return cls ? kobjc_realized_ro(cls)->weak_ivar_layout : NULL;
}

static void set_layout(Class cls, const uint8_t **field, const uint8_t *layout)
{
	const char *text = (const char *)layout;

	if (!is_under_construction(cls)) {
		kobjc_report("cannot set an ivar layout of registered class %s",
			     class_getName(cls));
		return;
	}
	*field = text ? (const uint8_t *)kobjc_class_strdup(cls, text) : NULL;
	cls->ro->flags |= KOBJC_RO_HAS_SET_LAYOUT;
	__atomic_or_fetch(&cls->facts, KOBJC_FACT_HAS_SET_LAYOUT,
			  __ATOMIC_RELEASE);
}

void class_setIvarLayout(Class cls, const uint8_t *layout)
{
	if (cls)
		set_layout(cls, &kobjc_realized_ro(cls)->ivar_layout, layout);
}

void class_setWeakIvarLayout(Class cls, const uint8_t *layout)
{
	if (cls)
		set_layout(cls, &kobjc_realized_ro(cls)->weak_ivar_layout,
			   layout);
}

static bool layout_has_word(const uint8_t *layout, size_t word)
{
	size_t end = 0;

	for (; layout && *layout; layout++) {
		end += *layout >> 4;
		if (word < end)
			return false;
		end += *layout & 0xf;
		if (word < end)
			return true;
	}
	return false;
}

/* The record of the class, @cls or an ancestor, whose ivars cover @offset. */
static const struct kobjc_class_ro *declaring_ro(Class cls, size_t offset)
{
	for (; cls; cls = class_getSuperclass(cls)) {
		const struct kobjc_class_ro *ro = kobjc_realized_ro(cls);

		if (offset >= ro->instance_start && offset < ro->instance_size)
			return ro;
	}
	return NULL;
}

static enum ownership ownership_of(id obj, Ivar ivar, enum ownership unknown)
{
	size_t word, offset = *ivar->offset;
	const struct kobjc_class_ro *ro =
		declaring_ro(object_getClass(obj), offset);

	if (!ro || !kobjc_has_weak_layout(ro))
		return unknown;

	/* Layouts start at the first whole word of the class's own ivars. */
	word = (offset - ro->instance_start) / sizeof(id);
	if (layout_has_word(ro->weak_ivar_layout, word))
		return OWNERSHIP_WEAK;
	if (layout_has_word(ro->ivar_layout, word))
		return OWNERSHIP_STRONG;
	return ro->flags & KOBJC_RO_IS_ARC ? OWNERSHIP_UNRETAINED : unknown;
}

static id *location_of(id obj, Ivar ivar)
{
	return (id *)((char *)obj + *ivar->offset);
}

static void store(id obj, Ivar ivar, id value, enum ownership unknown)
{
	if (!obj || kobjc_is_tagged(obj) || !ivar)
		return;
	switch (ownership_of(obj, ivar, unknown)) {
	case OWNERSHIP_WEAK:
		objc_storeWeak(location_of(obj, ivar), value);
		break;
	case OWNERSHIP_STRONG:
		objc_storeStrong(location_of(obj, ivar), value);
		break;
	case OWNERSHIP_UNRETAINED:
		*location_of(obj, ivar) = value;
		break;
	}
}

void object_setIvar(id obj, Ivar ivar, id value)
{
	store(obj, ivar, value, OWNERSHIP_UNRETAINED);
}

void object_setIvarWithStrongDefault(id obj, Ivar ivar, id value)
{
	store(obj, ivar, value, OWNERSHIP_STRONG);
}

id object_getIvar(id obj, Ivar ivar)
{
	if (!obj || !ivar)
		return nil;
	/* Its isa is all that it has. */
	if (kobjc_is_tagged(obj))
		return (id)kobjc_isa(obj);
	if (ownership_of(obj, ivar, OWNERSHIP_UNRETAINED) == OWNERSHIP_WEAK)
		return objc_loadWeak(location_of(obj, ivar));
	return *location_of(obj, ivar);
}

Ivar object_setInstanceVariableWithStrongDefault(id obj, const char *name,
						 void *value)
{
	Ivar ivar = class_getInstanceVariable(object_getClass(obj), name);

	object_setIvarWithStrongDefault(obj, ivar, value);
	return ivar;
}

Ivar object_getInstanceVariable(id obj, const char *name, void **value)
{
	Ivar ivar = class_getInstanceVariable(object_getClass(obj), name);

	if (value)
		*value = object_getIvar(obj, ivar);
	return ivar;
}
