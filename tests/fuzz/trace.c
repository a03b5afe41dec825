// SPDX-License-Identifier: MIT
/*
 * TRACE. A trace stays open through the steps that follow, and after each of
 * them no table may answer a message that it has chosen.
 */
#include <fcntl.h>

#include "fuzz.h"

static struct trace {
	int fd;
	/* That of the runtime, or zero if what it has chosen is not known. */
	uint64_t cookie;
	/* Or NULL. */
	char *class_name;
	char *selector_name;
} trace = { .fd = -1 };

static void check_records(void)
{
	static _Alignas(uint64_t) char bytes[2 * KOBJC_MIN_TRACE_BUFFER];
	struct records records = { bytes, bytes };
	const char *end = bytes;

	MUST(ioctl(trace.fd, KOBJC_IOC_STOP_TRACE));
	records.end += MUST(read(trace.fd, bytes, sizeof(bytes)));
	for_each_record(record, records) {
		const char *text = text_of(record);

		if (!check(record->size > record->text && !(record->size % 8),
			   "a trace has a record of %u bytes", record->size))
			return;
		end += record->size;
		if (record->kind == KOBJC_RECORD_LOSS)
			continue;
		check(record->kind == KOBJC_RECORD_MESSAGE &&
			      (!trace.selector_name ||
			       !strcmp(text + strlen(text) + 1,
				       trace.selector_name)),
		      "a trace has a record that it did not choose");
	}
	check(end == records.end, "a trace ends inside a record");
}

void close_trace(void)
{
	if (trace.fd < 0)
		return;
	check_records();
	close(trace.fd);
	free(trace.class_name);
	free(trace.selector_name);
	trace = (struct trace){ .fd = -1 };
}

static bool has_any(uint64_t name, const char *characters)
{
	return name && strpbrk((const char *)name, characters);
}

void build_trace(struct call *call)
{
	struct kobjc_trace *request = &call->request.trace;
	int class_error = 0, selector_error = 0;
	bool sound = !spoil();

	if (!one_in(4))
		close_trace();
	request->class_name = one_in(2) ? choose_class_name(&class_error) : 0;
	request->selector_name =
		one_in(2) ? choose_name(0, 16, &selector_error) : 0;
	request->reserved = choose_reserved(call);
	/* None of the wild sizes is valid. */
	request->buffer_size = sound ? KOBJC_MIN_TRACE_BUFFER :
				       wild_count() | 1;

	/* To the kernel, a null pointer is no name. */
	if (!sound || (request->class_name && class_error) ||
	    (request->selector_name && selector_error) ||
	    has_any(request->class_name, "[") ||
	    has_any(request->selector_name, "[") ||
	    (trace.fd >= 0 && trace.cookie == runtime.own.cookie))
		must_fail(call);
}

static char *copy_name(uint64_t address)
{
	return address ? strdup((const char *)address) : NULL;
}

static bool is_pattern(uint64_t address)
{
	return has_any(address, "*?[\\!/\n");
}

void finish_trace(const struct call *call)
{
	if (call->error)
		return;
	close_trace();
	trace.fd = call->result;
	if (call->disturbed || is_pattern(call->request.trace.class_name) ||
	    is_pattern(call->request.trace.selector_name))
		return;
	trace.cookie = runtime.own.cookie;
	trace.class_name = copy_name(call->request.trace.class_name);
	trace.selector_name = copy_name(call->request.trace.selector_name);
}

static bool is_chosen(const struct view *view, const struct records *half)
{
	for (unsigned int i = 0; half && i < view->half_count; i++) {
		const struct kobjc_class_record *cls =
			(const void *)half->start;

		if (!trace.class_name ||
		    !strcmp(text_of(&cls->record), trace.class_name))
			return true;
		half = find_half(view, cls->superclass);
	}
	return false;
}

void check_trace(const struct view *view)
{
	if (trace.fd < 0 || trace.cookie != runtime.own.cookie)
		return;
	for (unsigned int i = 0; i < view->half_count; i++) {
		if (!is_chosen(view, &view->halves[i]))
			continue;
		for_each_record(record, view->halves[i]) {
			const struct kobjc_bucket_record *bucket =
				(const void *)record;

			check(record->kind != KOBJC_RECORD_BUCKET ||
				      bucket->flags & (KOBJC_CACHED_OWN |
						       KOBJC_CACHED_TRACED |
						       KOBJC_CACHED_MISS) ||
				      (trace.selector_name &&
				       strcmp(text_of(record),
					      trace.selector_name) != 0),
			      "the table of %s answers %s, which is traced",
			      text_of((const void *)view->halves[i].start),
			      text_of(record));
		}
	}
}
