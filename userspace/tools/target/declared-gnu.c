// SPDX-License-Identifier: MIT
/*
 * GCC's ABI, which records no property, no size of an ivar and no category of a
 * protocol. Each pointer in these structures is the other process's.
 */

#include <gnu/abi/abi.h>

#include "declared.h"
#include "memory.h"

static void read_ivars(pid_t pid, const struct kobjc_ivar_list *list,
		       json_t *ivars)
{
	struct kobjc_ivar_list head;
	struct objc_ivar ivar;

	READ(pid, head, list);
	for (int i = 0; i < head.count && i < MAX_ELEMENTS &&
			READ(pid, ivar, &list->ivars[i]);
	     i++) {
		/* An unnamed bitfield. */
		if (!ivar.name)
			continue;
		json_array_append_new(
			ivars, json_pack("{so so si sn}", "name",
					 read_text(pid, ivar.name), "type",
					 read_text(pid, ivar.type), "offset",
					 ivar.offset, "size"));
	}
}

static void read_protocols(pid_t pid, const struct kobjc_protocol_list *list,
			   json_t *protocols)
{
	struct kobjc_protocol_list head;
	struct kobjc_protocol *protocol;
	int steps = 0;
	const char *name;

	for (; steps++ < MAX_ELEMENTS && READ(pid, head, list);
	     list = head.next) {
		for (size_t i = 0; i < head.count && steps++ < MAX_ELEMENTS &&
				   READ(pid, protocol, &list->protocols[i]);
		     i++) {
			READ(pid, name, &protocol->name);
			json_array_append_new(protocols,
					      json_pack("{so sn}", "name",
							read_text(pid, name),
							"category"));
		}
	}
}

bool read_gnu_class(pid_t pid, const struct records sides[2],
		    struct declared *declared)
{
	const struct kobjc_class_record *record = next_record(sides, NULL);
	struct objc_class cls;

	if (!READ(pid, cls, remote(record->cls)) ||
	    !string_equals(pid, cls.name, record_text(record)))
		return false;
	read_ivars(pid, cls.ivars, declared->ivars);
	read_protocols(pid, cls.protocols, declared->protocols);
	return true;
}
