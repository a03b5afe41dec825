// SPDX-License-Identifier: MIT

#include <linux/kobjc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "method-names.h"

#define FIRST_ROOM 0x10000
#define TEXT(of) ((const char *)(of) + (of)->record.text)

char *kobjc_inspect(int runtime, uint64_t cls, size_t *size)
{
	for (size_t room = FIRST_ROOM;; room = *size * 2) {
		char *records = malloc(room);
		struct kobjc_inspect request = {
			.header.size = sizeof(request),
			.cls = cls,
			.records = (uintptr_t)records,
			.size = room,
		};
		int error = ioctl(runtime, KOBJC_IOC_INSPECT, &request);

		*size = error ? 0 : request.size;
		if (!error && *size <= room)
			return records;
		free(records);
		if (error)
			return NULL;
	}
}

static void name_class(int runtime, uint64_t address,
		       kobjc_method_visitor *visit, void *context)
{
	size_t size;
	char *records = kobjc_inspect(runtime, address, &size), *name;
	const struct kobjc_class_record *cls = (void *)records;
	const struct kobjc_lists_record *lists = NULL;
	const struct kobjc_method_record *method;

	for (size_t at = 0; at < size; at += method->record.size) {
		method = (void *)(records + at);
		if (method->record.kind == KOBJC_RECORD_LISTS)
			lists = (const void *)method;
		/* A method that was added at run time borrows its code. */
		if (method->record.kind != KOBJC_RECORD_METHOD || !lists ||
		    lists->source == KOBJC_SOURCE_ADDED ||
		    asprintf(&name,
			     lists->category ? "%c[%s(%s) %s]" : "%c[%s%s %s]",
			     cls->flags & KOBJC_CLASS_META ? '+' : '-',
			     TEXT(cls), TEXT(lists), TEXT(method)) < 0)
			continue;
		visit(context, method->first_imp, name);
		free(name);
	}
	free(records);
}

void kobjc_name_methods(int runtime, kobjc_method_visitor *visit, void *context)
{
	size_t size;
	char *records = kobjc_inspect(runtime, 0, &size);
	const struct kobjc_class_record *cls;

	for (size_t at = 0; at < size; at += cls->record.size) {
		cls = (void *)(records + at);
		if (cls->record.kind != KOBJC_RECORD_CLASS ||
		    !(cls->flags & KOBJC_CLASS_REALIZED) ||
		    cls->flags & KOBJC_CLASS_DUPLICATE)
			continue;
		name_class(runtime, cls->cls, visit, context);
		name_class(runtime, cls->peer, visit, context);
	}
	free(records);
}
