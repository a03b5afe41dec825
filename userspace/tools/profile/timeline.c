// SPDX-License-Identifier: MIT

#include "timeline.h"

#define NS_PER_US 1000.0

struct timeline {
	json_t *events;
	int pid;
};

/* Takes over @details, and returns the event for the caller to add to. */
static json_t *add_event(struct timeline *timeline, const char *phase,
			 const char *name, long long thread, long long time,
			 json_t *details)
{
	json_t *event = json_pack("{ss ss ss si sI sf so}", "name", name, "cat",
				  "kobjc", "ph", phase, "pid", timeline->pid,
				  "tid", thread, "ts", time / NS_PER_US, "args",
				  details);

	json_array_append_new(timeline->events, event);
	return event;
}

static void add_call(struct timeline *timeline, const json_t *call)
{
	json_t *details = json_pack("{sI sb}", "own_ns",
				    number_at(call, "own_ns"), "finished",
				    flag_at(call, "finished"));
	json_t *event = add_event(timeline, "X", text_at(call, "name"),
				  number_at(call, "thread"),
				  number_at(call, "start_ns"), details);

	json_object_set_new(event, "dur",
			    json_real(number_at(call, "total_ns") / NS_PER_US));
}

static void add_instant(struct timeline *timeline, const char *name,
			const json_t *moment, json_t *details)
{
	add_event(timeline, "i", name, number_at(moment, "thread"),
		  number_at(moment, "time_ns"), details);
}

void print_timeline(FILE *stream, const struct launch *launch,
		    const char *program)
{
	struct timeline timeline = { json_array(), launch->pid };
	json_t *document, *item;
	size_t i;

	add_event(&timeline, "M", "process_name", launch->pid, 0,
		  json_pack("{so}", "name", text_value(program)));
	if (launch->main >= 0)
		add_event(&timeline, "i", "main", launch->pid, launch->main,
			  json_object());

	json_array_foreach(launch->calls, i, item)
		add_call(&timeline, item);
	json_array_foreach(launch->realized, i, item)
		add_instant(&timeline, "realize", item,
			    json_pack("{ss? ss ss?}", "class",
				      text_at(item, "class"), "cause",
				      text_at(item, "cause"), "detail",
				      text_at(item, "detail")));
	json_array_foreach(launch->moments, i, item)
		add_instant(&timeline, text_at(item, "name"), item,
			    json_incref(json_object_get(item, "details")));

	document = json_pack("{so}", "traceEvents", timeline.events);
	print_json(stream, document);
	json_decref(document);
}
