// SPDX-License-Identifier: MIT
/*
 * References to classes. Compiled code looks its receiver up by name for every
 * class message. The name is a literal, so its address can stand for its text.
 */

#include <stdlib.h>

#include "binary.h"
#include "class.h"
#include "kernel/report.h"
#include "lock.h"

#define FIRST_CAPACITY 1024

/* @name is written once, after @cls. */
struct reference {
	const char *name;
	Class cls;
};

/* Read without a lock. At most a quarter full, so that first probes hit. */
struct references {
	size_t mask;
	size_t count;
	/* A reader may still be in it, so it is kept. */
	struct references *outgrown;
	struct reference entries[];
};

static struct references no_references = { .entries = { {} } };
static struct references *references = &no_references;

/* The entry that has @name, or else the free one where it belongs. */
static inline struct reference *probe(struct references *table,
				      const char *name, bool *found)
{
	for (uintptr_t at = (uintptr_t)name;; at++) {
		struct reference *entry = &table->entries[at & table->mask];
		const char *key =
			__atomic_load_n(&entry->name, __ATOMIC_ACQUIRE);

		*found = key == name;
		if (__builtin_expect(*found, 1) || !key)
			return entry;
	}
}

static void insert(struct references *table, const char *name, Class cls)
{
	bool found;
	struct reference *entry = probe(table, name, &found);

	if (found)
		return;
	entry->cls = cls;
	__atomic_store_n(&entry->name, name, __ATOMIC_RELEASE);
	table->count++;
}

static void grow(void)
{
	struct references *old = references, *new;
	size_t capacity = old->mask ? 2 * (old->mask + 1) : FIRST_CAPACITY;

	new = kobjc_must(
		calloc(1, sizeof(*new) + capacity * sizeof(new->entries[0])));
	new->mask = capacity - 1;
	new->outgrown = old;
	for (size_t i = 0; i <= old->mask; i++)
		if (old->entries[i].name)
			insert(new, old->entries[i].name, old->entries[i].cls);
	__atomic_store_n(&references, new, __ATOMIC_RELEASE);
}

/* Never waits for the lock, since a signal handler may have interrupted it. */
__attribute__((noinline)) static Class look_up_text(const char *name)
{
	Class cls = objc_lookUpClass(name);

	if (!cls)
		return objc_getClass(name);
	/* A category's method reads the superclass from what this returns. */
	class_getSuperclass(cls);

	if (kobjc_is_constant(name) &&
	    !pthread_mutex_trylock(&kobjc_table_lock)) {
		if (references->count >= references->mask / 4)
			grow();
		insert(references, name, cls);
		pthread_mutex_unlock(&kobjc_table_lock);
	}
	return cls;
}

KOBJC_EXPORT Class objc_getRequiredClass(const char *name)
{
	Class cls = look_up_text(name);

	if (!cls)
		kobjc_fatal("class %s is not defined", name ?: "(null)");
	return cls;
}

/* NULL unless @name has been looked up before. */
static inline Class look_up_address(const char *name)
{
	bool found;
	const struct reference *entry = probe(
		__atomic_load_n(&references, __ATOMIC_ACQUIRE), name, &found);

	return found ? entry->cls : NULL;
}

/* What gcc calls. */
KOBJC_EXPORT Class objc_get_class(const char *name)
{
	return look_up_address(name) ?: objc_getRequiredClass(name);
}

KOBJC_EXPORT Class objc_get_meta_class(const char *name)
{
	return objc_get_class(name)->isa;
}

/* What clang calls. */
KOBJC_EXPORT Class objc_lookup_class(const char *name)
{
	return look_up_address(name) ?: look_up_text(name);
}
