// SPDX-License-Identifier: MIT

#include <errno.h>

#include <core/kernel/method-names.h>

#include "records.h"

bool read_records(int runtime, uint64_t cls, struct records *records)
{
	records->bytes = kobjc_inspect(runtime, cls, &records->size);
	if (!records->bytes && errno == E2BIG)
		fail(0, "the description is over the module's limit");
	if (!records->bytes && errno != ENOENT)
		fail(errno, "cannot inspect the runtime");
	return records->bytes;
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
