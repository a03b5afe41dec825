// SPDX-License-Identifier: MIT
/*
 * A call's total time runs from its begin event to its end event. Its own time
 * is that less the totals of the calls directly inside it on the same thread.
 *
 * A program is a process from one exec to the next. All are followed, since the
 * command may be a wrapper, until one shows that it has a runtime.
 */

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "launch.h"
#include "preload/mark-main.h"

struct event {
	struct tep_event *format;
	struct tep_record *record;
	int thread;
	/* That thread's. */
	json_t *program;
	json_t *stack;
};

static unsigned long long number_in(const struct event *event, const char *name)
{
	unsigned long long number;

	if (tep_get_any_field_val(NULL, event->format, name, event->record,
				  &number, 0))
		fail(0, "%s has no field %s", event->format->name, name);
	return number;
}

static const char *string_in(const struct event *event, const char *name)
{
	int length;
	const char *text = tep_get_field_raw(NULL, event->format, name,
					     event->record, &length, 0);

	if (!text)
		fail(0, "%s has no field %s", event->format->name, name);
	return text;
}

/* A tracepoint escapes more than we do. Null for an empty text. */
static json_t *text_in(const struct event *event, const char *name)
{
	char *bytes = unescape(string_in(event, name));
	json_t *value = text_value(*bytes ? bytes : NULL);

	free(bytes);
	return value;
}

/* Steals @program. An entry stays until the id is used again. */
static void add_thread(struct launch *launch, int thread, json_t *program)
{
	json_object_setn_new_nocheck(
		launch->threads, (char *)&thread, sizeof(thread),
		json_pack("{so s[]}", "program", program, "stack"));
}

static json_t *new_program(const struct event *event)
{
	return json_pack("{si sI}", "pid", event->thread, "start",
			 (json_int_t)event->record->ts);
}

static bool has_begun_main(const json_t *program)
{
	return json_object_get(program, "main");
}

static void set_number(json_t *object, const char *key, long long number)
{
	json_object_set_new(object, key, json_integer(number));
}

static json_t *innermost(const json_t *stack)
{
	return json_array_get(stack, json_array_size(stack) - 1);
}

static void begin_call(struct launch *launch, const struct event *event,
		       const char *selector, json_t *category)
{
	const char *in = json_string_value(category);
	json_t *cls = text_in(event, "name"), *call;

	/* clang-format off */
	call = json_pack("{so so so ss so si sI si si sb sb}",
		"name", json_sprintf("+[%s%s%s%s %s]",
			json_string_value(cls) ?: "", in ? "(" : "", in ?: "",
			in ? ")" : "", selector),
		"class", cls,
		"category", category,
		"selector", selector,
		"address", address_value(number_in(event, "cls")),
		"thread", event->thread,
		"start_ns", launch->now,
		"own_ns", 0,
		"total_ns", 0,
		"before_main", !has_begun_main(event->program),
		"finished", false);
	/* clang-format on */
	json_array_append(event->stack, call);
	json_array_append_new(launch->calls, call);
}

static void close_innermost(struct launch *launch, json_t *stack, bool finished)
{
	json_t *call = innermost(stack), *caller;
	long long total = launch->now - number_at(call, "start_ns");

	set_number(call, "total_ns", total);
	set_number(call, "own_ns", number_at(call, "own_ns") + total);
	json_object_set_new(call, "finished", json_boolean(finished));

	json_array_remove(stack, json_array_size(stack) - 1);
	caller = innermost(stack);
	if (caller)
		set_number(caller, "own_ns",
			   number_at(caller, "own_ns") - total);
}

static void abandon_calls(struct launch *launch, json_t *stack, size_t kept)
{
	while (json_array_size(stack) > kept)
		close_innermost(launch, stack, false);
}

/* Calls inside it that never ended, as after a longjmp(), end with it. */
static void end_call(struct launch *launch, const struct event *event,
		     const char *selector)
{
	json_t *address = address_value(number_in(event, "cls"));

	for (size_t depth = json_array_size(event->stack); depth; depth--) {
		json_t *call = json_array_get(event->stack, depth - 1);

		if (!strcmp(text_at(call, "selector"), selector) &&
		    json_equal(json_object_get(call, "address"), address)) {
			abandon_calls(launch, event->stack, depth);
			close_innermost(launch, event->stack, true);
			break;
		}
	}
	json_decref(address);
}

static void on_load_begin(struct launch *launch, const struct event *event)
{
	begin_call(launch, event, "load", text_in(event, "category_name"));
}

static void on_load_end(struct launch *launch, const struct event *event)
{
	end_call(launch, event, "load");
}

static void on_initialize_begin(struct launch *launch,
				const struct event *event)
{
	begin_call(launch, event, "initialize", json_null());
}

static void on_initialize_end(struct launch *launch, const struct event *event)
{
	end_call(launch, event, "initialize");
}

/* The numbers of the causes are the module's own, and its format names them. */
static json_t *cause_in(const struct event *event)
{
	struct trace_seq line;
	char cause[32];

	trace_seq_init(&line);
	tep_print_event(event->format->tep, &line, event->record, "%s",
			TEP_PRINT_INFO);
	trace_seq_terminate(&line);
	if (sscanf(line.buffer, "cls=%*s cause=%31s", cause) != 1)
		fail(0, "%s gives no cause", event->format->name);
	trace_seq_destroy(&line);
	return text_value(cause);
}

static void on_realize(struct launch *launch, const struct event *event)
{
	/* clang-format off */
	json_array_append_new(launch->realized,
		json_pack("{so so so sO? si sI sb}",
		"class", text_in(event, "name"),
		"cause", cause_in(event),
		"detail", text_in(event, "detail"),
		"during", json_object_get(innermost(event->stack), "name"),
		"thread", event->thread,
		"time_ns", launch->now,
		"before_main", !has_begun_main(event->program)));
	/* clang-format on */
}

static void add_moment(struct launch *launch, const struct event *event,
		       const char *name, json_t *details)
{
	json_array_append_new(launch->moments,
			      json_pack("{ss si sI so}", "name", name, "thread",
					event->thread, "time_ns", launch->now,
					"details", details));
}

static void on_attach(struct launch *launch, const struct event *event)
{
	add_moment(launch, event, "attach",
		   json_pack("{so so sb}", "class", text_in(event, "name"),
			     "category", text_in(event, "category_name"),
			     "metaclass", number_in(event, "meta") != 0));
}

static void on_image_map(struct launch *launch, const struct event *event)
{
	add_moment(launch, event, "map",
		   json_pack("{so}", "image", text_in(event, "path")));
}

static void on_image_unmap(struct launch *launch, const struct event *event)
{
	add_moment(launch, event, "unmap",
		   json_pack("{so}", "image", text_in(event, "path")));
}

static void on_new_task(struct launch *launch, const struct event *event)
{
	int thread = (int)number_in(event, "pid");
	json_t *program;

	if (number_in(event, "clone_flags") & CLONE_THREAD) {
		program = json_incref(event->program);
	} else {
		/* The tracer, which starts the first, has no program. */
		program = json_copy(event->program) ?: new_program(event);
		set_number(program, "pid", thread);
	}
	add_thread(launch, thread, program);
}

static void on_rename(struct launch *launch __attribute__((unused)),
		      const struct event *event)
{
	if (!has_begun_main(event->program) &&
	    !strcmp(string_in(event, "newcomm"), MAIN_MARK))
		set_number(event->program, "main",
			   (long long)event->record->ts);
}

static void on_thread_exit(struct launch *launch, const struct event *event)
{
	abandon_calls(launch, event->stack, 0);
}

static void on_exec(struct launch *launch, const struct event *event)
{
	json_t *program = new_program(event);

	json_object_set_new(program, "path",
			    text_value(string_in(event, "filename")));
	abandon_calls(launch, event->stack, 0);
	add_thread(launch, event->thread, program);
}

const struct handler launch_handlers[] = {
	{ "kobjc", "kobjc_attach", on_attach },
	{ "kobjc", "kobjc_image_map", on_image_map },
	{ "kobjc", "kobjc_image_unmap", on_image_unmap },
	{ "kobjc", "kobjc_initialize_begin", on_initialize_begin },
	{ "kobjc", "kobjc_initialize_end", on_initialize_end },
	{ "kobjc", "kobjc_load_begin", on_load_begin },
	{ "kobjc", "kobjc_load_end", on_load_end },
	{ "kobjc", "kobjc_realize", on_realize },
	{ "sched", "sched_process_exec", on_exec },
	{ "sched", "sched_process_exit", on_thread_exit },
	{ "task", "task_newtask", on_new_task },
	{ "task", "task_rename", on_rename },
	{}
};

void launch_take(struct launch *launch, struct tep_event *format,
		 struct tep_record *record)
{
	struct event event = { .format = format, .record = record };
	json_t *thread;

	event.thread = (int)number_in(&event, "common_pid");
	thread = json_object_getn(launch->threads, (char *)&event.thread,
				  sizeof(event.thread));
	event.program = json_object_get(thread, "program");
	event.stack = json_object_get(thread, "stack");

	if (!strcmp(format->system, "kobjc")) {
		if (!launch->program)
			launch->program = json_incref(event.program);
		if (!thread || event.program != launch->program) {
			launch->other_events++;
			return;
		}
	}
	if (thread && event.program == launch->program)
		launch->now = (long long)record->ts -
			      number_at(event.program, "start");

	for (const struct handler *at = launch_handlers; at->event; at++)
		if (!strcmp(at->event, format->name))
			at->take(launch, &event);
}

void launch_init(struct launch *launch)
{
	*launch = (struct launch){
		.calls = json_array(),
		.realized = json_array(),
		.moments = json_array(),
		.threads = json_object(),
		.main = -1,
	};
}

void launch_finish(struct launch *launch)
{
	for (void *at = json_object_iter(launch->threads); at;
	     at = json_object_iter_next(launch->threads, at))
		abandon_calls(launch,
			      json_object_get(json_object_iter_value(at),
					      "stack"),
			      0);

	launch->pid = (int)number_at(launch->program, "pid");
	if (has_begun_main(launch->program))
		launch->main = number_at(launch->program, "main") -
			       number_at(launch->program, "start");
}

void launch_free(struct launch *launch)
{
	json_decref(launch->calls);
	json_decref(launch->realized);
	json_decref(launch->moments);
	json_decref(launch->threads);
	json_decref(launch->program);
}
