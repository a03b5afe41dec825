// SPDX-License-Identifier: MIT
/*
 * Classes by name. Compiled code names its classes and their superclasses by
 * text, so this table does for it what the dynamic linker does for Apple's ABI.
 */

#include <string.h>

#include "class.h"
#include "core/base/dict.h"
#include "core/base/report.h"
#include "core/base/vector.h"
#include "gnu/thread/lock.h"

static const struct {
	uint32_t mask, link;
	uint64_t reserved;
	struct kobjc_bucket bucket;
} empty_table = { .bucket.imp = KOBJC_MISS_MARKER };

Class kobjc_object_class, kobjc_protocol_class;

static struct kobjc_dict classes = { .flags = KOBJC_DICT_OF_NAMES };
/* The same classes, oldest first. */
static struct kobjc_vector class_list;

static Class (*unknown_class_handler)(const char *name);

void kobjc_class_prepare(Class cls)
{
	Class meta = cls->isa;

	cls->peer = meta;
	meta->peer = cls;
	kobjc_class_set_table(cls, (const void *)&empty_table);
	meta->cache = cls->cache;
}

void kobjc_class_add_methods(Class cls, struct kobjc_method_list *list)
{
	if (!list)
		return;
	list->next = cls->methods;
	cls->methods = list;
}

void kobjc_class_mark_chain(Class cls, unsigned long info)
{
	for (; cls && !kobjc_class_is(cls, info); cls = cls->superclass)
		kobjc_class_mark(cls, info);
}

bool kobjc_class_take_name(Class cls)
{
	if (objc_lookUpClass(cls->name))
		return false;
	if (!kobjc_object_class && !strcmp(cls->name, "Object"))
		kobjc_object_class = cls;
	if (!strcmp(cls->name, "Protocol"))
		kobjc_protocol_class = cls;
	kobjc_vector_add(&class_list, cls);
	kobjc_dict_set(&classes, cls->name, cls);
	return true;
}

void kobjc_class_set_superclass(Class cls, Class superclass)
{
	Class meta = cls->isa;

	cls->superclass = superclass;
	meta->superclass = superclass ? superclass->peer : kobjc_object_class;
	meta->isa = kobjc_object_class->isa;
	kobjc_class_mark(meta, KOBJC_INFO_LINKED);
	kobjc_class_mark(cls, KOBJC_INFO_LINKED);
}

/* A chain that is longer than the list of classes has come round. */
static const char *link_chain(Class cls, unsigned int depth)
{
	const char *absent = NULL;
	Class superclass = NULL;

	if (kobjc_class_is(cls, KOBJC_INFO_LINKED))
		return NULL;
	if (depth > class_list.count)
		kobjc_fatal("class %s is its own ancestor", cls->name);

	if (cls->superclass_name) {
		superclass = objc_lookUpClass(cls->superclass_name);
		absent = superclass ? link_chain(superclass, depth + 1) :
				      cls->superclass_name;
	}
	if (!absent)
		kobjc_class_set_superclass(cls, superclass);
	return absent;
}

const char *kobjc_class_link(Class cls)
{
	return link_chain(kobjc_nonmeta(cls), 0);
}

Class class_getSuperclass(Class cls)
{
	if (!cls)
		return NULL;
	if (!kobjc_class_is(cls, KOBJC_INFO_LINKED)) {
		KOBJC_HOLD(kobjc_table_lock);
		if (kobjc_class_link(cls))
			return NULL;
	}
	return cls->superclass;
}

Class objc_lookUpClass(const char *name)
{
	return name ? kobjc_dict_get(&classes, name) : NULL;
}

Class objc_getClass(const char *name)
{
	Class cls = objc_lookUpClass(name);

	if (cls || !name || !unknown_class_handler)
		return cls;
	return unknown_class_handler(name);
}

KOBJC_EXPORT Class objc_getMetaClass(const char *name)
{
	Class cls = objc_getClass(name);

	return cls ? cls->isa : NULL;
}

KOBJC_EXPORT void *
objc_setGetUnknownClassHandler(Class (*handler)(const char *))
{
	return (void *)__atomic_exchange_n(&unknown_class_handler, handler,
					   __ATOMIC_ACQ_REL);
}

KOBJC_EXPORT int objc_getClassList(Class *buffer, int capacity)
{
	int count = 0;

	KOBJC_HOLD(kobjc_table_lock);
	if (!buffer)
		return (int)class_list.count;
	for (; count < capacity && count < (int)class_list.count; count++)
		buffer[count] = (Class)class_list.items[count];
	return count;
}

const char *class_getName(Class cls)
{
	return cls ? cls->name : "nil";
}

KOBJC_EXPORT BOOL class_isMetaClass(Class cls)
{
	return cls && kobjc_class_is(cls, KOBJC_INFO_META);
}

KOBJC_EXPORT int class_getVersion(Class cls)
{
	return cls ? (int)cls->version : 0;
}

KOBJC_EXPORT void class_setVersion(Class cls, int version)
{
	if (cls)
		cls->version = version;
}

KOBJC_EXPORT size_t class_getInstanceSize(Class cls)
{
	return cls ? cls->instance_size : 0;
}
