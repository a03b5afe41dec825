// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>

#include "calls.h"

static struct call *callee_at(struct call *caller, struct location location)
{
	struct call *callee;

	for (callee = caller->first_callee; callee; callee = callee->sibling)
		if (callee->location.binary == location.binary &&
		    callee->location.offset == location.offset)
			return callee;

	callee = allocate(sizeof(*callee));
	*callee = (struct call){
		.location = location,
		.caller = caller,
		.sibling = caller->first_callee,
		.depth = caller->depth + 1,
	};
	caller->first_callee = callee;
	return callee;
}

struct call *add_stack(struct call *root, const struct location *frames,
		       size_t count)
{
	struct call *call = root;

	while (count--)
		call = callee_at(call, frames[count]);
	return call;
}

void add_sample(struct recording *recording, struct sample sample)
{
	recording->samples = grow_array(
		recording->samples, recording->sample_count, sizeof(sample));
	recording->samples[recording->sample_count++] = sample;
}

struct call *next_call(const struct call *call)
{
	if (call->first_callee)
		return call->first_callee;
	while (call && !call->sibling)
		call = call->caller;
	return call ? call->sibling : NULL;
}

static int longest_first(const void *a, const void *b)
{
	const struct call *const *first = a, *const *second = b;

	return compare_numbers((*second)->total_ns, (*first)->total_ns);
}

static void sort_callees(struct call *caller)
{
	struct call **callees = NULL;
	size_t count = 0;

	for (struct call *at = caller->first_callee; at; at = at->sibling) {
		callees = grow_array(callees, count, sizeof(*callees));
		callees[count++] = at;
	}
	if (!callees)
		return;
	qsort(callees, count, sizeof(*callees), longest_first);
	for (caller->first_callee = NULL; count--;) {
		callees[count]->sibling = caller->first_callee;
		caller->first_callee = callees[count];
	}
	free(callees);
}

static struct location whole_function(struct location place)
{
	place.offset =
		place.binary ? function_start(place.binary, place.offset) : 0;
	return place;
}

/* Since glibc 2.41, read() and its like all make their system call in these. */
static bool is_cancellation_helper(struct location place)
{
	json_t *function = describe_function(place);
	const char *name = text_at(function, "name");
	bool is_helper = name && (!strcmp(name, "__internal_syscall_cancel") ||
				  strstr(name, "__syscall_cancel") == name);

	json_decref(function);
	return is_helper;
}

static struct call *merge_call(const struct call *call)
{
	struct location function = whole_function(call->location);

	if (call->depth > 1 && is_cancellation_helper(function))
		return call->caller->merged;
	return callee_at(call->caller->merged, function);
}

void merge_calls(struct recording *recording)
{
	struct call *root = allocate(sizeof(*root)), *call;

	recording->root->merged = root;
	for (call = next_call(recording->root); call; call = next_call(call))
		call->merged = merge_call(call);

	for (size_t i = 0; i < recording->sample_count; i++) {
		struct sample *sample = &recording->samples[i];

		sample->innermost = sample->innermost->merged;
		sample->innermost->self_samples++;
		sample->innermost->self_ns += sample->length_ns;
		for (call = sample->innermost; call; call = call->caller)
			call->total_ns += sample->length_ns;
	}

	for (call = root; call; call = next_call(call)) {
		call->function = describe_function(call->location);
		sort_callees(call);
	}
	recording->root = root;
}
