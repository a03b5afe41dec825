// SPDX-License-Identifier: MIT

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "records.h"

#define FIRST_ROOM 0x10000

bool read_records(int runtime, uint64_t cls, struct records *records)
{
	for (size_t room = FIRST_ROOM;; room = records->size * 2) {
		char *bytes = allocate(room);
		struct kobjc_inspect request = {
			.header.size = sizeof(request),
			.cls = cls,
			.records = (uintptr_t)bytes,
			.size = room,
		};

		if (ioctl(runtime, KOBJC_IOC_INSPECT, &request)) {
			if (errno == E2BIG)
				fail(0,
				     "the description is over the limit of %llu bytes",
				     request.header.culprit);
			if (errno != ENOENT)
				fail(errno, "cannot inspect the runtime");
			free(bytes);
			return false;
		}

		records->size = request.size;
		if (request.size <= room) {
			records->bytes = bytes;
			return true;
		}
		free(bytes);
	}
}

const void *next_record(const struct records *records, const void *record)
{
	const struct kobjc_record *head = record;
	const char *next = records->bytes;

	if (head)
		next = (const char *)record + head->size;
	return next < records->bytes + records->size ? next : NULL;
}

const void *next_of_kind(const struct records *records, const void *record,
			 enum kobjc_record_kind kind)
{
	const struct kobjc_record *head = next_record(records, record);

	while (head && head->kind != kind)
		head = next_record(records, head);
	return head;
}
