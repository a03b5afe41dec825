// SPDX-License-Identifier: MIT
/* kobjc stacks */

#include <stdlib.h>
#include <string.h>

#include "sample.h"
#include "target/process.h"
#include "target/unwind.h"
#include "waits.h"

static json_t *describe_frames(struct unwinder *unwinder,
			       const struct thread *thread)
{
	static struct location frames[MAX_FRAMES];
	json_t *descriptions = json_array();
	struct snapshot snapshot;
	size_t count;

	take_snapshot(unwinder, &thread->registers, &snapshot);
	count = unwind(unwinder, &snapshot, frames);
	for (size_t i = 0; i < count; i++)
		json_array_append_new(descriptions,
				      describe_function(frames[i]));
	free(snapshot.stack);
	return descriptions;
}

static json_t *describe_thread(const struct stopped_process *process,
			       struct unwinder *unwinder,
			       const struct thread *thread)
{
	json_t *frames = json_null(), *wait = json_null();

	if (thread->stopped) {
		frames = describe_frames(unwinder, thread);
		wait = describe_wait(process, thread, frames);
	}
	return json_pack("{si so so so}", "id", thread->id, "name",
			 command_name(thread->id), "wait", wait, "frames",
			 frames);
}

static json_t *describe_threads(pid_t pid)
{
	struct stopped_process process;
	json_t *threads = json_array();
	struct unwinder unwinder;

	/* This refuses, with the reason, a process that we should not stop. */
	read_tree(pid, &process.tree);
	free_tree(&process.tree);

	stop_threads(pid, &process.threads);
	read_tree(pid, &process.tree);
	open_unwinder(pid, &unwinder);
	learn_methods(&unwinder.symbols, process.tree.runtime);
	process.pid = unwinder.symbols.pid;
	process.inner_ids =
		allocate_array(process.threads.count, sizeof(pid_t));
	for (size_t i = 0; i < process.threads.count; i++) {
		pid_t id = process.threads.threads[i].id;

		process.inner_ids[i] = (pid_t)status_number(id, "NSpid") ?: id;
	}

	for (size_t i = 0; i < process.threads.count; i++)
		if (process.threads.threads[i].seized)
			json_array_append_new(
				threads,
				describe_thread(&process, &unwinder,
						&process.threads.threads[i]));
	release_threads(&process.threads);
	free(process.inner_ids);
	close_unwinder(&unwinder);
	free_tree(&process.tree);
	return threads;
}

static void print_wait(const json_t *wait)
{
	const char *kind = text_at(wait, "kind");
	long long owner = number_at(wait, "owner");

	if (!strcmp(kind, "join")) {
		printf(" waits for thread %lld to end", owner);
		return;
	}
	if (!strcmp(kind, "initialize")) {
		printf(" waits for +[%s initialize], run by thread %lld",
		       text_at(wait, "class"), owner);
		return;
	}
	if (!strcmp(kind, "mutex"))
		printf(" waits for mutex %s", text_at(wait, "object"));
	else
		printf(" waits for @synchronized (%s %s)",
		       text_at(wait, "class") ?: "address",
		       text_at(wait, "object"));
	if (owner)
		printf(", held by thread %lld", owner);
}

static void print_thread(const json_t *thread)
{
	json_t *frames = json_object_get(thread, "frames"), *frame;
	json_t *wait = json_object_get(thread, "wait");
	size_t i;

	printf("Thread %lld (%s)", number_at(thread, "id"),
	       text_at(thread, "name") ?: "");
	if (json_is_null(frames))
		fputs(" is in an uninterruptible sleep", stdout);
	if (!json_is_null(wait))
		print_wait(wait);
	putchar('\n');
	json_array_foreach(frames, i, frame) {
		fputs("    ", stdout);
		print_function(stdout, frame);
	}
}

static void print_deadlock(const json_t *cycle)
{
	size_t count = json_array_size(cycle);

	fputs("\nThere is a deadlock:", stdout);
	for (size_t i = 0; i <= count; i++)
		printf("%s thread %lld",
		       i > 1 ? ", which waits for" :
		       i     ? " waits for" :
			       "",
		       json_integer_value(json_array_get(cycle, i % count)));
	puts(".");
}

int run_stacks(const struct options *options)
{
	pid_t pid = parse_process(options->operands[0]);
	json_t *threads = describe_threads(pid), *document, *item;
	json_t *deadlocks = find_deadlocks(threads);
	size_t i;

	document = json_pack("{si si so so}", "version", DOCUMENT_VERSION,
			     "pid", pid, "threads", threads, "deadlocks",
			     deadlocks);
	if (options->json) {
		print_json(stdout, document);
	} else {
		json_array_foreach(threads, i, item) {
			fputs(i ? "\n" : "", stdout);
			print_thread(item);
		}
		json_array_foreach(deadlocks, i, item)
			print_deadlock(item);
	}
	json_decref(document);
	close_output(stdout, "standard output");
	return EXIT_SUCCESS;
}
