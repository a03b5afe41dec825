/* SPDX-License-Identifier: MIT */
/* Reading an executable or a shared library that the dynamic loader has loaded. */
#ifndef KOBJC_CORE_BASE_OBJECT_H
#define KOBJC_CORE_BASE_OBJECT_H

#include <link.h>
#include <stdbool.h>

struct kobjc_object {
	const struct link_map *link_map;
	const Elf64_Phdr *segments;
	size_t segment_count;
	/* The ELF header. */
	const void *header;
	/* The table that names in the dynamic section are offsets into. */
	const char *strings;
	const char *soname;
};

/* Returns false for a part of another thread's dlopen() that is not relocated. */
bool kobjc_object_read(struct kobjc_object *object,
		       const struct dl_phdr_info *info);

/* As dladdr() gives it, but the executable's is absolute. */
const char *kobjc_object_path(const struct kobjc_object *object);

/* The first entry of the dynamic section that has @tag, or NULL. */
const Elf64_Dyn *kobjc_object_entry(const struct kobjc_object *object,
				    Elf64_Sxword tag);

/* The PF_* flags of the one segment that holds all those bytes, or zero. */
Elf64_Word kobjc_object_access(const struct kobjc_object *object,
			       const void *bytes, size_t size);

/*
 * Keeps the object that @address lies in from being unloaded, and reads it into
 * @object. Returns false if there is none. It waits for the dynamic loader, so
 * the caller holds no lock.
 */
bool kobjc_object_pin(struct kobjc_object *object, const void *address);

#endif /* KOBJC_CORE_BASE_OBJECT_H */
