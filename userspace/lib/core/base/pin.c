// SPDX-License-Identifier: MIT
/* Keeping a shared library from being unloaded, from within its constructor. */

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "dict.h"
#include "object.h"
#include "report.h"

struct search {
	const struct link_map *wanted;
	struct kobjc_object *object;
	/* The loader lists itself after some that a launch has loaded, and no other. */
	bool has_passed_loader;
	bool is_in_a_cycle;
};

static int read_if_wanted(struct dl_phdr_info *info, size_t size, void *data)
{
	struct search *search = data;

	(void)size;
	search->has_passed_loader |= info->dlpi_addr == _r_debug.r_ldbase;
	return info->dlpi_name == search->wanted->l_name &&
	       info->dlpi_addr == search->wanted->l_addr &&
	       kobjc_object_read(search->object, info);
}

struct name_search {
	const char *name;
	struct kobjc_object object;
};

static int read_if_named(struct dl_phdr_info *info, size_t size, void *data)
{
	struct name_search *search = data;

	(void)size;
	return kobjc_object_read(&search->object, info) &&
	       (!strcmp(search->name, search->object.soname ?: "") ||
		!strcmp(basename(search->name), basename(info->dlpi_name)));
}

/* The sonames of pinned libraries that are in no cycle, and so lead back to none. */
static struct kobjc_dict dead_ends = { .flags = KOBJC_DICT_TEXT };

/* Directly or not. @seen has the names that have been followed. */
static bool needs(const struct kobjc_object *object,
		  const struct link_map *target, struct kobjc_dict *seen)
{
	for (const Elf64_Dyn *entry = object->link_map->l_ld; entry->d_tag;
	     entry++) {
		struct name_search search = { .name = object->strings };

		if (entry->d_tag != DT_NEEDED)
			continue;
		search.name += entry->d_un.d_val;
		if (!kobjc_dict_get(&dead_ends, search.name) &&
		    !kobjc_dict_set(seen, search.name, seen) &&
		    dl_iterate_phdr(read_if_named, &search) &&
		    (search.object.link_map == target ||
		     needs(&search.object, target, seen)))
			return true;
	}
	return false;
}

/* Runs inside a walk, whose recursive lock guards dead_ends. */
static int look_for_cycle(struct dl_phdr_info *info, size_t size, void *data)
{
	struct kobjc_dict seen = { .flags = KOBJC_DICT_TEXT };
	struct search *search = data;
	struct kobjc_object *object = search->object;

	(void)info;
	(void)size;
	search->is_in_a_cycle = needs(object, object->link_map, &seen);
	kobjc_dict_drain(&seen, NULL);
	if (!search->is_in_a_cycle && object->soname)
		kobjc_dict_set(&dead_ends, object->soname, &dead_ends);
	return 1;
}

static bool is_permanent(const struct kobjc_object *object)
{
	const Elf64_Dyn *flags = kobjc_object_entry(object, DT_FLAGS_1);

	return !*object->link_map->l_name ||
	       (flags && flags->d_un.d_val & DF_1_NODELETE);
}

static void pin_now(void *path)
{
	if (!dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
		kobjc_fatal("cannot keep a library loaded: %s", dlerror());
}

/* In a child that was forked during a dlopen(), the loader would abort. */
static void pin_late(void *path)
{
	if (_r_debug.r_state == RT_CONSISTENT || gettid() != getpid())
		pin_now(path);
}

/* For C++: it keeps the object at @address loaded until the destructor has run. */
int at_thread_exit(void (*destructor)(void *), void *argument,
		   const void *address) __asm__("__cxa_thread_atexit_impl");

/*
 * From a constructor, dlopen() would run those of any library that this one both
 * needs and is needed by. In that case it waits until the thread ends.
 */
bool kobjc_object_pin(struct kobjc_object *object, const void *address)
{
	struct search search = { .object = object };
	struct dl_find_object found;

	if (_dl_find_object((void *)address, &found))
		return false;
	search.wanted = found.dlfo_link_map;
	if (!dl_iterate_phdr(read_if_wanted, &search))
		return false;

	if (!search.has_passed_loader || is_permanent(object))
		return true;
	dl_iterate_phdr(look_for_cycle, &search);
	if (search.is_in_a_cycle)
		at_thread_exit(pin_late, search.wanted->l_name, address);
	else
		pin_now(search.wanted->l_name);
	return true;
}
