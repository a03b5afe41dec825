// SPDX-License-Identifier: MIT
/*
 * References to classes. Compiled code looks its receiver up by name for every
 * class message. The name is a literal, so its address can stand for its text.
 */

#include "binary.h"
#include "class.h"
#include "core/base/report.h"

/* A binary has one literal for each class that it names. */
#define CAPACITY 2048
/* A literal that finds no place this near is looked up by its text each time. */
#define MAX_PROBES 8

/* Whoever sets @cls owns the entry, and then publishes it by setting @name. */
static struct reference {
	const char *name;
	Class cls;
} references[CAPACITY + MAX_PROBES] __attribute__((aligned(64)));

static inline struct reference *home_of(const char *name)
{
	return &references[(uintptr_t)name % CAPACITY];
}

static inline const struct reference *find(const char *name)
{
	const struct reference *entry = home_of(name);

#pragma GCC unroll 8
	for (int i = 0; i < MAX_PROBES; i++, entry++)
		if (__builtin_expect(__atomic_load_n(&entry->name,
						     __ATOMIC_ACQUIRE) == name,
				     1))
			return entry;
	return NULL;
}

static void insert(const char *name, Class cls)
{
	for (int i = 0; i < MAX_PROBES; i++) {
		struct reference *entry = home_of(name) + i;
		Class owner = __atomic_load_n(&entry->cls, __ATOMIC_RELAXED);

		if (!owner && __atomic_compare_exchange_n(
				      &entry->cls, &owner, cls, false,
				      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
			__atomic_store_n(&entry->name, name, __ATOMIC_RELEASE);
			return;
		}
	}
}

__attribute__((noinline)) static Class look_further(const char *name)
{
	Class cls = objc_lookUpClass(name);

	if (!cls)
		return objc_getClass(name);
	/* A category's method reads the superclass from what this returns. */
	class_getSuperclass(cls);
	if (kobjc_is_constant(name))
		insert(name, cls);
	return cls;
}

KOBJC_EXPORT __attribute__((noinline)) Class
objc_getRequiredClass(const char *name)
{
	const struct reference *entry = name ? find(name) : NULL;
	Class cls = entry ? entry->cls : look_further(name);

	if (!cls)
		kobjc_fatal("class %s is not defined", name ?: "(null)");
	return cls;
}

/* What gcc calls. Like the next, it is never given a null name. */
KOBJC_EXPORT __attribute__((aligned(64))) Class objc_get_class(const char *name)
{
	const struct reference *entry = find(name);

	return entry ? entry->cls : objc_getRequiredClass(name);
}

/* What clang calls. */
KOBJC_EXPORT __attribute__((aligned(64))) Class
objc_lookup_class(const char *name)
{
	const struct reference *entry = find(name);

	return entry ? entry->cls : look_further(name);
}

KOBJC_EXPORT Class objc_get_meta_class(const char *name)
{
	return objc_get_class(name)->isa;
}
