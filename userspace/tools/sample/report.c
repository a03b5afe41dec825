// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "report.h"

#define NS_PER_MS 1e6
#define NS_PER_US 1e3

/* The text has calls with this share of the time, and this many functions. */
#define MIN_PERCENT 1
#define MAX_FUNCTIONS 15

static json_t *describe_call(const struct call *call)
{
	json_t *description = json_copy(call->function);

	json_object_set_new(description, "self_ns", json_integer(0));
	json_object_set_new(description, "total_ns", json_integer(0));
	return description;
}

static void add_times(json_t *description, long long self, long long total)
{
	json_integer_set(json_object_get(description, "self_ns"),
			 number_at(description, "self_ns") + self);
	json_integer_set(json_object_get(description, "total_ns"),
			 number_at(description, "total_ns") + total);
}

static bool is_recursive(const struct call *call)
{
	for (const struct call *at = call->caller; at->caller; at = at->caller)
		if (at->location.binary == call->location.binary &&
		    at->location.offset == call->location.offset)
			return true;
	return false;
}

static int most_self_time_first(const void *a, const void *b)
{
	json_t *const *first = a, *const *second = b;

	return compare_numbers(number_at(*second, "self_ns"), number_at(*first, "self_ns")) ?:
		       compare_numbers(number_at(*second, "total_ns"),
				       number_at(*first, "total_ns"));
}

void describe_recording(const struct recording *recording, json_t *document)
{
	json_t *calls = json_array(), *functions = json_array();
	json_t *by_location = json_object();
	const struct call *call = recording->root;

	while ((call = next_call(call))) {
		const char *key = (const char *)&call->location;
		size_t size = sizeof(call->location);
		json_t *function = json_object_getn(by_location, key, size);
		json_t *row = describe_call(call);

		add_times(row, call->self_ns, call->total_ns);
		json_object_set_new(row, "depth",
				    json_integer(call->depth - 1));
		json_array_append_new(calls, row);

		if (!function) {
			function = describe_call(call);
			json_object_setn_nocheck(by_location, key, size,
						 function);
			json_array_append_new(functions, function);
		}
		add_times(function, call->self_ns,
			  is_recursive(call) ? 0 : call->total_ns);
	}
	json_decref(by_location);
	sort_array(functions, most_self_time_first);

	/* clang-format off */
	json_object_update_new(document, json_pack("{sI sI sI so so}",
		"duration_ns", recording->duration_ns,
		"sample_count", (json_int_t)recording->sample_count,
		"total_ns", recording->root->total_ns,
		"calls", calls,
		"functions", functions));
	/* clang-format on */
}

static void print_row(FILE *out, const json_t *row, double percent)
{
	fprintf(out, "%5.1f%% %9.1f %9.1f  %*s", percent,
		number_at(row, "total_ns") / NS_PER_MS,
		number_at(row, "self_ns") / NS_PER_MS,
		(int)number_at(row, "depth"), "");
	print_function(out, row);
}

static double percent_of(const json_t *document, const json_t *row,
			 const char *key)
{
	return 100.0 * (double)number_at(row, key) /
	       (double)number_at(document, "total_ns");
}

void print_recording(FILE *out, const json_t *document)
{
	static const char heading[] = "\n SHARE  TOTAL ms   SELF ms  %s\n";
	json_t *row;
	size_t i;

	fprintf(out, "%lld samples in %.0f ms, of which threads %s %.0f ms.\n",
		number_at(document, "sample_count"),
		number_at(document, "duration_ns") / NS_PER_MS,
		flag_at(document, "idle") ? "ran or slept for" : "ran for",
		number_at(document, "total_ns") / NS_PER_MS);
	if (!flag_at(document, "idle") &&
	    2 * number_at(document, "total_ns") <
		    number_at(document, "duration_ns"))
		fputs("Use --idle to see where they slept.\n", out);
	if (!number_at(document, "total_ns"))
		return;

	fprintf(out, heading, "CALL");
	json_array_foreach(json_object_get(document, "calls"), i, row) {
		double percent = percent_of(document, row, "total_ns");

		if (percent >= MIN_PERCENT)
			print_row(out, row, percent);
	}

	fprintf(out, heading, "FUNCTION, BY SELF TIME");
	json_array_foreach(json_object_get(document, "functions"), i, row)
		if (i < MAX_FUNCTIONS && number_at(row, "self_ns"))
			print_row(out, row,
				  percent_of(document, row, "self_ns"));
}

/* A semicolon in a name is escaped, like a byte that cannot be printed. */
static void print_stack(FILE *out, const struct call *call)
{
	if (call->depth > 1) {
		print_stack(out, call->caller);
		fputc(';', out);
	}
	for (const char *at = text_at(call->function, "name"); *at; at++)
		fprintf(out, *at == ';' ? "\\x%02x" : "%c", *at);
}

void print_folded(FILE *out, const struct recording *recording)
{
	for (const struct call *at = recording->root; (at = next_call(at));) {
		if (!at->self_samples)
			continue;
		print_stack(out, at);
		fprintf(out, " %lld\n", at->self_samples);
	}
}

struct event_writer {
	FILE *out;
	const char *separator;
	/* Gives the process and the thread. */
	const struct sample *sample;
};

static void print_event(struct event_writer *writer, const char *phase,
			const struct call *call, long long time)
{
	json_t *event = json_pack("{ss ss si si sf}", "name",
				  text_at(call->function, "name"), "ph", phase,
				  "pid", writer->sample->pid, "tid",
				  writer->sample->thread, "ts",
				  time / NS_PER_US);

	fputs(writer->separator, writer->out);
	json_dumpf(event, writer->out, JSON_COMPACT | JSON_REAL_PRECISION(15));
	writer->separator = ",\n";
	json_decref(event);
}

/* Ends and begins calls, so that the thread's stack changes from @from to @to. */
static void change_stack(struct event_writer *writer, const struct call *from,
			 const struct call *to, long long time)
{
	if (from == to)
		return;
	if (from->depth >= to->depth) {
		print_event(writer, "E", from, time);
		change_stack(writer, from->caller, to, time);
	} else {
		change_stack(writer, from, to->caller, time);
		print_event(writer, "B", to, time);
	}
}

static int by_thread_and_time(const void *a, const void *b)
{
	const struct sample *first = a, *second = b;

	return compare_numbers(first->thread, second->thread) ?:
		       compare_numbers(first->end_ns, second->end_ns);
}

void print_trace_events(FILE *out, struct recording *recording)
{
	struct event_writer writer = { out, "", NULL };
	const struct call *open = recording->root;
	size_t count = recording->sample_count;

	if (count)
		qsort(recording->samples, count, sizeof(*recording->samples),
		      by_thread_and_time);
	fputs("{\"traceEvents\": [\n", out);
	for (size_t i = 0; i < count; i++) {
		const struct sample *sample = &recording->samples[i];
		const struct sample *next = sample + 1;

		writer.sample = sample;
		change_stack(&writer, open, sample->innermost,
			     sample->end_ns - sample->length_ns);
		open = sample->innermost;
		if (i + 1 < count && next->thread == sample->thread &&
		    next->end_ns - next->length_ns == sample->end_ns)
			continue;
		change_stack(&writer, open, recording->root, sample->end_ns);
		open = recording->root;
	}
	fputs("\n]}\n", out);
}
