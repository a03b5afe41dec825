// SPDX-License-Identifier: MIT
/* Apple's ABI. Each pointer in these structures is the other process's. */

#include <apple/abi/abi.h>
#include <apple/object/block.h>

#include "declared.h"
#include "memory.h"

static void read_ivars(pid_t pid, const struct kobjc_ivar_list *list,
		       json_t *ivars)
{
	struct kobjc_ivar_list head;
	struct objc_ivar ivar;
	int32_t offset;

	READ(pid, head, list);
	for (uint32_t i = 0; i < head.count && i < MAX_ELEMENTS &&
			     READ(pid, ivar, &list->ivars[i]);
	     i++) {
		/* An unnamed bitfield has none. */
		if (!READ(pid, offset, ivar.offset))
			continue;
		json_array_append_new(
			ivars,
			json_pack("{so so si sI}", "name",
				  read_text(pid, ivar.name), "type",
				  read_text(pid, ivar.type), "offset", offset,
				  "size", (json_int_t)ivar.size));
	}
}

static json_t *category_of(const struct kobjc_lists_record *lists)
{
	return text_value(lists->category ? record_text(lists) : NULL);
}

static void read_properties(pid_t pid, const struct kobjc_lists_record *lists,
			    bool meta, json_t *properties)
{
	const struct kobjc_property_list *list = remote(lists->properties);
	struct kobjc_property_list head;
	struct objc_property property;

	READ(pid, head, list);
	for (uint32_t i = 0; i < head.count && i < MAX_ELEMENTS &&
			     READ(pid, property, &list->properties[i]);
	     i++) {
		/* clang-format off */
		json_array_append_new(properties, json_pack("{so so sb so}",
			"name", read_text(pid, property.name),
			"attributes", read_text(pid, property.attributes),
			"meta", meta,
			"category", category_of(lists)));
		/* clang-format on */
	}
}

static void read_protocols(pid_t pid, const struct kobjc_lists_record *lists,
			   json_t *protocols)
{
	const struct kobjc_protocol_list *list = remote(lists->protocols);
	struct kobjc_protocol_list head;
	struct kobjc_protocol *protocol;
	const char *name;

	READ(pid, head, list);
	for (uint32_t i = 0; i < head.count && i < MAX_ELEMENTS &&
			     READ(pid, protocol, &list->protocols[i]);
	     i++) {
		READ(pid, name, &protocol->name);
		json_array_append_new(protocols, json_pack("{so so}", "name",
							   read_text(pid, name),
							   "category",
							   category_of(lists)));
	}
}

bool read_apple_class(pid_t pid, const struct records sides[2],
		      struct declared *declared)
{
	const struct kobjc_class_record *record = next_record(sides, NULL);
	const struct kobjc_lists_record *lists = NULL;
	struct kobjc_class_ro ro;
	struct objc_class cls;

	if (!READ(pid, cls, remote(record->cls)) || !READ(pid, ro, cls.ro) ||
	    !string_equals(pid, ro.name, record_text(record)))
		return false;

	read_ivars(pid, ro.ivars, declared->ivars);
	for (int meta = 0; meta < 2; meta++) {
		while ((lists = next_of_kind(&sides[meta], lists,
					     KOBJC_RECORD_LISTS))) {
			read_properties(pid, lists, meta, declared->properties);
			/* The metaclass repeats them. */
			if (!meta)
				read_protocols(pid, lists, declared->protocols);
		}
	}
	return true;
}

uint64_t read_block_code(pid_t pid, uint64_t imp)
{
	struct kobjc_block *address, block;

	READ(pid, address, remote(imp + KOBJC_SLOT_DISTANCE));
	READ(pid, block, address);
	return block.flags & (KOBJC_BLOCK_ON_HEAP | KOBJC_BLOCK_IS_GLOBAL) ?
		       (uintptr_t)block.invoke :
		       0;
}
