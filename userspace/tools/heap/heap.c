// SPDX-License-Identifier: MIT
/* kobjc heap */

#include <errno.h>
#include <error.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "census.h"
#include "heap.h"
#include "target/arrivals.h"
#include "target/command.h"
#include "target/process.h"
#include "target/threads.h"

/* A thread that is stopped inside malloc() may leave the heap unreadable. */
#define ATTEMPTS 20
#define RETRY_US 2000

static _Noreturn void cannot_read_heap(pid_t pid)
{
	if (!has_runtime(pid))
		fail(0, "process %d has exited, or called exec", pid);
	fail(0,
	     "the heap of process %d is not that of glibc's malloc(), or is corrupt",
	     pid);
}

static json_t *count_now(pid_t pid)
{
	int runtime = open_runtime(pid);
	json_t *census = NULL;

	for (int i = 0; !census; i++) {
		struct threads threads;

		if (i == ATTEMPTS)
			cannot_read_heap(pid);
		usleep(i * RETRY_US);
		stop_threads(pid, &threads);
		census = take_census(pid, runtime);
		release_threads(&threads);
	}
	close(runtime);
	return census;
}

static void set_growth(json_t *now, const json_t *before)
{
	if (json_object_get(now, "count"))
		json_object_set_new(now, "count_growth",
				    json_integer(number_at(now, "count") -
						 number_at(before, "count")));
	json_object_set_new(now, "bytes_growth",
			    json_integer(number_at(now, "bytes") -
					 number_at(before, "bytes")));
}

static void add_growth(json_t *now, const json_t *before)
{
	json_t *classes = json_object_get(now, "classes"), *cls;
	json_t *earlier = json_object();
	const char *address;
	size_t i;

	json_array_foreach(json_object_get(before, "classes"), i, cls)
		json_object_set(earlier, text_at(cls, "address"), cls);
	json_array_foreach(classes, i, cls) {
		address = text_at(cls, "address");
		set_growth(cls, json_object_get(earlier, address));
		json_object_del(earlier, address);
	}
	/* These have no instance left. */
	json_object_foreach(earlier, address, cls) {
		json_t *gone = json_copy(cls);

		json_object_update_new(gone, json_pack("{si si}", "count", 0,
						       "bytes", 0));
		set_growth(gone, cls);
		json_array_append_new(classes, gone);
	}
	json_decref(earlier);
	set_growth(json_object_get(now, "total"),
		   json_object_get(before, "total"));
	set_growth(json_object_get(now, "other"),
		   json_object_get(before, "other"));
}

/* A signal ends the interval early. */
static json_t *count_growth(pid_t pid, long long interval_ns)
{
	struct timespec interval = { interval_ns / NS_PER_S,
				     interval_ns % NS_PER_S };
	json_t *before = count_now(pid), *now;
	struct command none = {};

	catch_signals(&none);
	error(0, 0, "watching process %d for %g s", pid,
	      (double)interval_ns / NS_PER_S);
	ppoll(&(struct pollfd){ none.signals, POLLIN, 0 }, 1, &interval, NULL);
	finish_command(&none);
	now = count_now(pid);
	add_growth(now, before);
	json_decref(before);
	return now;
}

/* The first process of a command to have a runtime. */
struct subject {
	struct thread thread;
	int runtime;
	json_t *census;
};

static void watch_arrival(int arrivals, pid_t command, struct subject *subject)
{
	struct thread *thread = &subject->thread;
	struct arrival arrival;
	int error;

	if (!take_arrival(arrivals, &arrival))
		return;
	if (!thread->id) {
		thread->id = arrival.pid;
		thread->is_command = arrival.pid == command;
		error = stop_at_exit(thread);
		if (error)
			cannot_stop(thread->id, error);
	} else if (arrival.pid == thread->id) {
		/* It has called exec. */
		close(subject->runtime);
	}
	if (arrival.pid == thread->id)
		subject->runtime = arrival.runtime;
	else
		close(arrival.runtime);
	resume_arrival(&arrival);
}

static void follow_subject(struct subject *subject)
{
	struct thread *thread = &subject->thread;

	if (!poll_thread(thread))
		return;
	if (thread->event != PTRACE_EVENT_EXIT) {
		resume_thread(thread);
		return;
	}
	if (has_runtime(thread->id))
		subject->census = take_census(thread->id, subject->runtime);
	release_thread(thread);
}

static json_t *count_at_exit(const struct options *options, pid_t *pid,
			     int *status)
{
	struct subject subject = {};
	struct command command;
	int arrivals;

	require_module();
	arrivals = expect_arrivals();
	start_command(options, &command);
	while (command.pid || subject.thread.seized) {
		struct pollfd fds[] = { { command.signals, POLLIN, 0 },
					{ arrivals, POLLIN, 0 } };

		poll(fds, 2, -1);
		if (fds[1].revents)
			watch_arrival(arrivals, command.pid, &subject);
		/* The subject may have outlived the command. */
		if (fds[0].revents && handle_signal(&command) != SIGCHLD &&
		    !command.pid && subject.thread.seized)
			kill(subject.thread.id, SIGTERM);
		follow_subject(&subject);
	}
	close(arrivals);
	*status = finish_command(&command);
	*pid = subject.thread.id;

	if (!*pid)
		fail(0, "no process of the command used kobjc");
	if (!subject.census)
		fail(0,
		     "process %d was killed or called exec, or its heap is not glibc's or is corrupt",
		     *pid);
	return subject.census;
}

static int largest_first(const void *a, const void *b)
{
	json_t *const *first = a, *const *second = b;
	long long lead = number_at(*second, "bytes_growth") -
			 number_at(*first, "bytes_growth");

	if (!lead)
		lead = number_at(*second, "bytes") - number_at(*first, "bytes");
	if (!lead)
		return strcmp(text_at(*first, "name"),
			      text_at(*second, "name"));
	return lead > 0 ? 1 : -1;
}

static void print_cell(FILE *out, const json_t *row, const char *key,
		       bool is_signed)
{
	if (json_object_get(row, key))
		fprintf(out, is_signed ? "%+11lld " : "%11lld ",
			number_at(row, key));
	else
		fprintf(out, "%11s ", "");
}

static void print_row(FILE *out, const json_t *row, const char *name)
{
	if (json_object_get(row, "bytes_growth")) {
		print_cell(out, row, "count_growth", true);
		print_cell(out, row, "bytes_growth", true);
	}
	print_cell(out, row, "count", false);
	print_cell(out, row, "bytes", false);
	fprintf(out, " %s\n", name);
}

static void print_census(FILE *out, const json_t *census, bool has_growth)
{
	json_t *cls;
	size_t i;

	if (has_growth)
		fprintf(out, "%11s %11s ", "NEW", "NEW BYTES");
	fprintf(out, "%11s %11s  CLASS\n", "INSTANCES", "BYTES");
	json_array_foreach(json_object_get(census, "classes"), i, cls)
		if (!has_growth || number_at(cls, "count_growth") ||
		    number_at(cls, "bytes_growth"))
			print_row(out, cls, text_at(cls, "name"));
	print_row(out, json_object_get(census, "total"), "(all objects)");
	print_row(out, json_object_get(census, "other"), "(other blocks)");
}

int run_heap(const struct options *options)
{
	int status = EXIT_SUCCESS;
	json_t *census, *document;
	pid_t pid;
	FILE *out;

	if (options->runs_command && options->duration_ns)
		usage_error("heap takes --seconds only with a PID");
	out = options->output ? open_output(options->output) : stdout;

	if (options->runs_command) {
		census = count_at_exit(options, &pid, &status);
	} else {
		pid = parse_process(options->operands[0]);
		census = options->duration_ns ?
				 count_growth(pid, options->duration_ns) :
				 count_now(pid);
	}
	sort_array(json_object_get(census, "classes"), largest_first);
	document =
		json_pack("{si si}", "version", DOCUMENT_VERSION, "pid", pid);
	json_object_update_new(document, census);

	if (options->json)
		print_json(out, document);
	else
		print_census(out, document, options->duration_ns);
	close_output(out, options->output ?: "standard output");
	json_decref(document);
	return status;
}
