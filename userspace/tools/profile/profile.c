// SPDX-License-Identifier: MIT
/* kobjc profile */

#include <string.h>

#include "ftrace.h"
#include "profile.h"
#include "target/command.h"
#include "timeline.h"

#define NS_PER_MS 1e6

/* What forced a class, in words that stand alone or before the detail. */
static const struct cause {
	const char *name;
	const char *alone;
	const char *before;
} causes[] = { { "nonlazy", "its +load, or a non-lazy mark", NULL },
	       { "category", "a category's +load",
		 "the +load of its category " },
	       { "subclass", "a subclass", "its subclass " },
	       { "message", "a message", "the message " },
	       { "name", "a lookup by name", NULL },
	       { "query", "a question about it", "a question about " },
	       { "class-list", "a list of all classes", NULL },
	       { "change", "a change to it", "a change to " },
	       { "allocated", "being made at run time", "being copied from " },
	       {} };

static int slowest_first(const void *a, const void *b)
{
	json_t *const *first = a, *const *second = b;
	long long lead =
		number_at(*second, "own_ns") - number_at(*first, "own_ns");

	if (!lead)
		lead = number_at(*first, "start_ns") -
		       number_at(*second, "start_ns");
	return (lead > 0) - (lead < 0);
}

static double milliseconds_at(const json_t *object, const char *key)
{
	return number_at(object, key) / NS_PER_MS;
}

static void print_calls(FILE *out, const json_t *calls)
{
	json_t *call;
	size_t i;

	if (!json_array_size(calls)) {
		fputs("\nNo +load or +initialize was called.\n", out);
		return;
	}

	fprintf(out, "\n%10s %10s  %-11s %7s  %s\n", "OWN ms", "TOTAL ms",
		"WHEN", "THREAD", "CALL");
	json_array_foreach(calls, i, call) {
		fprintf(out, "%10.3f %10.3f  %-11s %7lld  %s%s\n",
			milliseconds_at(call, "own_ns"),
			milliseconds_at(call, "total_ns"),
			flag_at(call, "before_main") ? "before main" : "later",
			number_at(call, "thread"), text_at(call, "name"),
			flag_at(call, "finished") ? "" : " (did not return)");
	}
}

static void print_cause(FILE *out, const json_t *cls)
{
	const char *name = text_at(cls, "cause");
	const char *detail = text_at(cls, "detail");
	const struct cause *cause = causes;

	while (cause->name && strcmp(cause->name, name) != 0)
		cause++;
	if (!cause->name)
		fputs(name, out);
	else if (detail && cause->before)
		fprintf(out, "%s%s", cause->before, detail);
	else
		fputs(cause->alone, out);
}

static void print_realized(FILE *out, const json_t *realized)
{
	size_t count = 0, i;
	json_t *cls;

	json_array_foreach(realized, i, cls) {
		if (!flag_at(cls, "before_main"))
			continue;
		if (!count++) {
			fputc('\n', out);
			print_column(out, 0, "REALIZED BEFORE MAIN");
			fputs("FORCED BY\n", out);
		}

		print_column(out, 0, text_at(cls, "class") ?: "");
		print_cause(out, cls);
		if (text_at(cls, "during"))
			fprintf(out, ", in %s", text_at(cls, "during"));
		fputc('\n', out);
	}
	if (!count)
		fputs("\nNo class was realized before main().\n", out);
}

/* Calls on other threads overlap the main thread's, and do not add to it. */
static double milliseconds_in_calls(const json_t *report)
{
	double sum = 0;
	json_t *call;
	size_t i;

	json_array_foreach(json_object_get(report, "calls"), i, call) {
		if (flag_at(call, "before_main") &&
		    number_at(call, "thread") == number_at(report, "pid"))
			sum += milliseconds_at(call, "own_ns");
	}
	return sum;
}

static void print_launch(FILE *out, const json_t *report)
{
	fprintf(out, "Process %lld, %s\n", number_at(report, "pid"),
		text_at(report, "program") ?: "");
	if (json_is_integer(json_object_get(report, "main_ns")))
		fprintf(out,
			"main() began after %.3f ms, of which +load and +initialize took %.3f ms.\n",
			milliseconds_at(report, "main_ns"),
			milliseconds_in_calls(report));
	else
		fputs("main() was not seen to begin.\n", out);

	print_calls(out, json_object_get(report, "calls"));
	print_realized(out, json_object_get(report, "realized"));
}

static void print_report(FILE *out, const json_t *report)
{
	long long others = number_at(report, "other_events");
	long long lost = number_at(report, "lost_events");

	if (number_at(report, "pid"))
		print_launch(out, report);
	else
		fputs("No process of the command used kobjc.\n", out);

	if (others)
		fprintf(out,
			"\n%lld events of other processes and programs are left out.\n",
			others);
	if (lost)
		fprintf(out,
			"\n%lld events were lost, so this report is incomplete: raise --buffer-size.\n",
			lost);
}

static json_t *describe_launch(const struct launch *launch,
			       const struct options *options, int status)
{
	sort_array(launch->calls, slowest_first);

	/* clang-format off */
	return json_pack("{si so so sO? si so sI sI sO sO}",
		"version", DOCUMENT_VERSION,
		"command", describe_command(options),
		"pid", launch->pid ? json_integer(launch->pid) : json_null(),
		"program", json_object_get(launch->program, "path"),
		"status", status,
		"main_ns", launch->main < 0 ? json_null() :
			json_integer(launch->main),
		"lost_events", launch->lost_events,
		"other_events", launch->other_events,
		"calls", launch->calls,
		"realized", launch->realized);
	/* clang-format on */
}

int run_profile(const struct options *options)
{
	FILE *out, *timeline;
	struct launch launch;
	json_t *report;
	int status;

	require_tracepoints();
	/* First, so that a wrong path does not cost the whole run. */
	out = options->output ? open_output(options->output) : stdout;
	timeline = options->trace ? open_output(options->trace) : NULL;

	launch_init(&launch);
	status = trace_command(options, &launch);
	launch_finish(&launch);

	if (timeline) {
		print_timeline(timeline, &launch, options->operands[0]);
		close_output(timeline, options->trace);
	}

	report = describe_launch(&launch, options, status);
	if (options->json)
		print_json(out, report);
	else
		print_report(out, report);
	close_output(out, options->output ?: "standard output");
	json_decref(report);
	launch_free(&launch);
	return status;
}
