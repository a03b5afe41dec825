// SPDX-License-Identifier: MIT
/* The executables and shared libraries that modules come from. */

#include <dlfcn.h>
#include <stdlib.h>

#include "binary.h"
#include "core/base/dict.h"
#include "core/base/report.h"
#include "gnu/thread/lock.h"

/* By the dynamic loader's struct link_map. */
static struct kobjc_dict binaries = { .flags = KOBJC_DICT_SHARED };

static const struct kobjc_binary no_binary = { .path = "" };

/* _dl_find_object() takes no lock. */
static const struct kobjc_binary *find(const void *address)
{
	struct dl_find_object found;

	return _dl_find_object((void *)address, &found) ?
		       NULL :
		       kobjc_dict_get(&binaries, found.dlfo_link_map);
}

static const struct kobjc_binary *add(const struct kobjc_object *object)
{
	struct kobjc_binary *binary = kobjc_must(calloc(1, sizeof(*binary)));

	binary->object = *object;
	binary->start = (uintptr_t)object->header;
	for (size_t i = 0; i < object->segment_count; i++)
		if (object->segments[i].p_type == PT_LOAD)
			binary->end = object->link_map->l_addr +
				      object->segments[i].p_vaddr +
				      object->segments[i].p_memsz;

	KOBJC_HOLD(kobjc_table_lock);
	binary->path = kobjc_object_path(object);
	kobjc_dict_set(&binaries, object->link_map, binary);
	return binary;
}

const struct kobjc_binary *kobjc_binary_pin(const void *address)
{
	const struct kobjc_binary *binary = find(address);
	struct kobjc_object object;

	if (binary)
		return binary;
	return kobjc_object_pin(&object, address) ? add(&object) : &no_binary;
}

bool kobjc_is_constant(const void *address)
{
	const struct kobjc_binary *binary = find(address);

	return binary && (kobjc_object_access(&binary->object, address, 1) &
			  (PF_R | PF_W)) == PF_R;
}
