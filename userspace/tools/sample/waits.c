// SPDX-License-Identifier: MIT

#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include <core/dispatch/wait.h>

#include "target/memory.h"
#include "waits.h"

/* The arguments of futex(), as a monitor uses them, and those of ioctl(). */
enum { WORD, OPERATION, VALUE, TIMEOUT, MONITOR_OBJECT, MONITOR_MARK };
enum { COMMAND = 1, REQUEST };

/* glibc's word for a mutex that is locked and has waiters. */
#define MUTEX_CONTENDED 2

/* Zero if the process has no such thread. */
static pid_t outer_id(const struct stopped_process *process, pid_t inner_id)
{
	for (size_t i = 0; i < process->threads.count; i++)
		if (process->inner_ids[i] == inner_id)
			return process->threads.threads[i].id;
	return 0;
}

static json_t *new_wait(const char *kind, uint64_t object,
			const struct node *cls, pid_t owner, bool timed)
{
	/* clang-format off */
	return json_pack("{ss so so so sb}",
		"kind", kind,
		"object", address_value(object),
		"class", text_value(cls ? record_text(cls->record) : NULL),
		"owner", owner ? json_integer(owner) : json_null(),
		"timed", timed);
	/* clang-format on */
}

static json_t *initialize_wait(const struct node *cls)
{
	if (!cls)
		return json_null();
	return new_wait("initialize", 0, cls, cls->record->thread, false);
}

static json_t *monitor_wait(const struct stopped_process *process,
			    const uint64_t *arguments)
{
	uint64_t object = arguments[MONITOR_OBJECT], isa;
	uint32_t word;

	READ(process->pid, word, remote(arguments[WORD]));
	READ(process->pid, isa, remote(object));
	return new_wait("synchronized", object, find_class(&process->tree, isa),
			outer_id(process, kobjc_monitor_owner(word)), false);
}

static bool is_in_file(const json_t *frame, const char *prefix)
{
	return !strncmp(basename(text_at(frame, "file") ?: ""), prefix,
			strlen(prefix));
}

/* With GCC's ABI, a thread holds one mutex of the library's to run a +initialize. */
static const struct node *initialize_behind_mutex(const struct tree *tree,
						  const json_t *frames,
						  pid_t owner)
{
	size_t caller = 0;

	while (is_in_file(json_array_get(frames, caller), "libc.so"))
		caller++;
	/* A program's own objc_mutex_lock() is only one frame of the library. */
	if (!is_in_file(json_array_get(frames, caller), "libobjc.so") ||
	    !is_in_file(json_array_get(frames, caller + 1), "libobjc.so"))
		return NULL;
	for (size_t i = 0; i < tree->count; i++)
		if (tree->order[i]->record->thread == owner)
			return tree->order[i];
	return NULL;
}

static json_t *futex_wait(const struct stopped_process *process,
			  const uint64_t *arguments, const json_t *frames)
{
	int operation = (int)arguments[OPERATION] & FUTEX_CMD_MASK;
	bool is_private = arguments[OPERATION] & FUTEX_PRIVATE_FLAG;
	pid_t owner = outer_id(process, (pid_t)arguments[VALUE]);
	const struct node *cls;
	pthread_mutex_t mutex;

	if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
		return json_null();
	if (arguments[MONITOR_MARK] == kobjc_wait_mark(arguments[WORD]))
		return monitor_wait(process, arguments);
	/* pthread_join() sleeps on a word that holds the other thread's id. */
	if (owner && !is_private && operation == FUTEX_WAIT_BITSET)
		return new_wait("join", 0, NULL, owner, arguments[TIMEOUT]);

	READ(process->pid, mutex, remote(arguments[WORD]));
	owner = outer_id(process, mutex.__data.__owner);
	if ((uint32_t)arguments[VALUE] != MUTEX_CONTENDED || !owner ||
	    !mutex.__data.__nusers)
		return json_null();
	cls = initialize_behind_mutex(&process->tree, frames, owner);
	if (cls)
		return initialize_wait(cls);
	return new_wait("mutex", arguments[WORD], NULL, owner,
			arguments[TIMEOUT]);
}

json_t *describe_wait(const struct stopped_process *process,
		      const struct thread *thread, const json_t *frames)
{
	const uint64_t *arguments = thread->registers.arguments;
	long call = thread->registers.system_call;
	struct kobjc_subject request;

	/* A timed wait that has been interrupted before still has its arguments. */
	if (call == SYS_futex ||
	    (call == SYS_restart_syscall && arguments[TIMEOUT]))
		return futex_wait(process, arguments, frames);
	if (call == SYS_ioctl &&
	    (unsigned int)arguments[COMMAND] == KOBJC_IOC_WAIT &&
	    READ(process->pid, request, remote(arguments[REQUEST])))
		return initialize_wait(awaited_initialize(
			&process->tree, thread->id, request.cls));
	return json_null();
}

/* The index of the thread that the one at @index waits for without end, or none. */
static size_t blocker_of(const json_t *threads, size_t index)
{
	json_t *wait = json_object_get(json_array_get(threads, index), "wait");
	json_t *thread;
	size_t i;

	json_array_foreach(threads, i, thread)
		if (number_at(thread, "id") == number_at(wait, "owner") &&
		    !flag_at(wait, "timed"))
			break;
	return i;
}

json_t *find_deadlocks(const json_t *threads)
{
	size_t count = json_array_size(threads);
	/* For each thread, one more than the start of the walk that reached it. */
	size_t *walks = allocate_array(count, sizeof(*walks));
	json_t *deadlocks = json_array();

	for (size_t start = 0; start < count; start++) {
		size_t at = start, first;
		json_t *cycle;

		for (; at < count && !walks[at]; at = blocker_of(threads, at))
			walks[at] = start + 1;
		if (at == count || walks[at] != start + 1)
			continue;

		cycle = json_array();
		first = at;
		do {
			json_array_append(
				cycle,
				json_object_get(json_array_get(threads, at),
						"id"));
			at = blocker_of(threads, at);
		} while (at != first);
		json_array_append_new(deadlocks, cycle);
	}
	free(walks);
	return deadlocks;
}
