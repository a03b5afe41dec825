// SPDX-License-Identifier: MIT
/*
 * Classes by name. Compiled code names its classes and their superclasses by
 * text, so this table does for it what the dynamic linker does for Apple's ABI.
 */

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

Class (*kobjc_unknown_class_handler)(const char *name);

void kobjc_class_prepare(Class cls)
{
	Class meta = cls->isa;

	cls->peer = meta;
	meta->peer = cls;
	meta->isa = kobjc_object_class->isa;
	kobjc_class_set_table(cls, (const void *)&empty_table);
	meta->cache = cls->cache;
}

void kobjc_class_take_name(Class cls)
{
	kobjc_vector_add(&class_list, cls);
	kobjc_dict_set(&classes, cls->name, cls);
}

void kobjc_class_link(Class cls, Class superclass)
{
	cls->superclass = superclass;
	cls->peer->superclass = superclass ? superclass->peer :
					     kobjc_object_class;
	kobjc_class_mark_pair(cls, KOBJC_INFO_LINKED);
}

/* A class that is linked while the lock is free has also been mapped. */
static const char *find_absent_ancestor(Class cls)
{
	KOBJC_HOLD(kobjc_table_lock);
	cls = kobjc_nonmeta(cls);

	for (size_t depth = 0; !kobjc_class_is(cls, KOBJC_INFO_LINKED);
	     depth++) {
		const char *name = cls->superclass_name;

		if (depth > class_list.count)
			kobjc_fatal("class %s is its own ancestor", cls->name);
		cls = objc_lookUpClass(name);
		if (!cls)
			return name;
	}
	return NULL;
}

/* Returns the name of an ancestor that even the handler has not supplied. */
static const char *fetch_ancestors(Class cls)
{
	const char *absent;

	while ((absent = find_absent_ancestor(cls)) && objc_getClass(absent) &&
	       objc_lookUpClass(absent))
		continue;
	return absent;
}

void kobjc_require_ancestors(Class cls)
{
	const char *absent = fetch_ancestors(cls);

	if (absent)
		kobjc_fatal(
			"cannot use class %s: its ancestor %s is not loaded",
			cls->name, absent);
}

Class class_getSuperclass(Class cls)
{
	if (!cls ||
	    (!kobjc_class_is(cls, KOBJC_INFO_LINKED) && fetch_ancestors(cls)))
		return NULL;
	return cls->superclass;
}

Class objc_lookUpClass(const char *name)
{
	return name ? kobjc_dict_get(&classes, name) : NULL;
}

Class objc_getClass(const char *name)
{
	Class cls = objc_lookUpClass(name);

	if (cls || !name || !kobjc_unknown_class_handler)
		return cls;
	return kobjc_unknown_class_handler(name);
}

KOBJC_EXPORT Class objc_getMetaClass(const char *name)
{
	Class cls = objc_getClass(name);

	return cls ? cls->isa : NULL;
}

KOBJC_EXPORT void *
objc_setGetUnknownClassHandler(Class (*handler)(const char *))
{
	return (void *)__atomic_exchange_n(&kobjc_unknown_class_handler,
					   handler, __ATOMIC_ACQ_REL);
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
