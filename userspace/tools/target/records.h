/* SPDX-License-Identifier: MIT */
/* The reply to one KOBJC_IOC_INSPECT. */
#ifndef KOBJC_TOOLS_RECORDS_H
#define KOBJC_TOOLS_RECORDS_H

#include <linux/kobjc.h>

#include "base/tool.h"

struct records {
	char *bytes;
	size_t size;
};

/* Returns false if there is no class at @cls. Free @records->bytes. */
bool read_records(int runtime, uint64_t cls, struct records *records);

/* Steps through the records, from NULL to NULL. */
const void *next_record(const struct records *records, const void *record);
/* Likewise, through those of one kind. */
const void *next_of_kind(const struct records *records, const void *record,
			 enum kobjc_record_kind kind);

static inline const char *record_text(const void *record)
{
	const struct kobjc_record *head = record;

	return (const char *)record + head->text;
}

#endif /* KOBJC_TOOLS_RECORDS_H */
