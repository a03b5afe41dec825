// SPDX-License-Identifier: MIT
/*
 * A thread is under ptrace only while its registers and stack are copied, so its
 * signals are not delayed. One that sleeps is left alone. perf events would cost
 * less, but UML has none, and Debian keeps them for root.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sampler.h"
#include "target/process.h"
#include "target/threads.h"
#include "target/unwind.h"

/* How long the mappings are trusted when there is only a hint of a change. */
#define MAPS_LIFE_NS 200000000

struct sampled_thread {
	struct thread thread;
	int stat_file;
	/* While it is seized: the sample that it is wanted for. */
	struct sample sample;
	/* With --idle: its stack if it was asleep, and how often it had slept. */
	struct call *sleep_stack;
	long sleeps;
	/* Seen twice running. The first time, the sleep may have been about to end. */
	bool is_settled;
};

/* From /proc/TID/stat. */
struct thread_stat {
	char state;
	size_t thread_count;
	uint64_t mapped_bytes;
	/* The bounds of the code and the stack, added up: exec changes them. */
	uint64_t layout;
};

struct sampler {
	pid_t pid;
	struct recording *recording;
	struct unwinder unwinder;
	/* -1 if it has none. */
	int runtime;
	bool has_samples;
	struct sampled_thread main_thread;
	struct sampled_thread *others;
	size_t other_count;
	struct tick tick;
	uint64_t layout;
	/* As of the last reading of the mappings. */
	uint64_t mapped_bytes;
	long long maps_time_ns;
	/* That reading did not explain a frame, so the code is in no file. */
	bool has_generated_code;
};

static struct sampled_thread open_thread(pid_t pid, pid_t id)
{
	char *path = format_string("/proc/%d/task/%d/stat", pid, id);
	struct sampled_thread thread = {
		.thread.id = id,
		.stat_file = open(path, O_RDONLY | O_CLOEXEC),
	};

	free(path);
	return thread;
}

/* Zeroed if the thread has gone. */
static struct thread_stat read_stat(const struct sampled_thread *thread)
{
	/* As proc(5) numbers them. */
	enum { STATE = 3, THREADS = 20, SIZE = 23, CODE = 26, STACK = 28 };
	struct thread_stat stat = {};
	char line[1024] = "", *next;

	if (pread(thread->stat_file, line, sizeof(line) - 1, 0) <= 0)
		return stat;
	next = strrchr(line, ')') + strlen(") ");
	stat.state = *next++;
	for (int field = STATE + 1; field <= STACK; field++) {
		uint64_t value = strtoull(next, &next, 10);

		if (field == THREADS)
			stat.thread_count = value;
		if (field == SIZE)
			stat.mapped_bytes = value;
		if (field >= CODE)
			stat.layout += value;
	}
	return stat;
}

struct sampler *open_sampler(pid_t pid, bool is_command,
			     struct recording *recording)
{
	struct sampler *sampler = allocate(sizeof(*sampler));

	*sampler = (struct sampler){
		.pid = pid,
		.recording = recording,
		.runtime = -1,
		.main_thread = open_thread(pid, pid),
	};
	sampler->main_thread.thread.is_command = is_command;
	sampler->layout = read_stat(&sampler->main_thread).layout;
	open_unwinder(pid, &sampler->unwinder);
	return sampler;
}

pid_t sampled_pid(const struct sampler *sampler)
{
	return sampler->pid;
}

bool has_lost_runtime(const struct sampler *sampler)
{
	return sampler->runtime < 0;
}

/* A runtime can still be asked after its process has exited or called exec. */
static void drop_runtime(struct sampler *sampler)
{
	if (sampler->runtime < 0)
		return;
	if (sampler->has_samples)
		learn_methods(&sampler->unwinder.symbols, sampler->runtime);
	close(sampler->runtime);
	sampler->runtime = -1;
}

static void reread_maps(struct sampler *sampler)
{
	refresh_unwinder(&sampler->unwinder);
	sampler->maps_time_ns = sampler->tick.now_ns;
	sampler->has_generated_code = false;
}

static bool maps_are_old(const struct sampler *sampler)
{
	return sampler->tick.now_ns - sampler->maps_time_ns > MAPS_LIFE_NS;
}

/* A new library shows as an unknown frame, but one in another's place does not. */
static void follow_mappings(struct sampler *sampler,
			    const struct thread_stat *stat)
{
	if (!stat->mapped_bytes)
		return;
	if (stat->layout != sampler->layout)
		drop_runtime(sampler);
	else if (stat->mapped_bytes == sampler->mapped_bytes ||
		 !maps_are_old(sampler))
		return;
	sampler->layout = stat->layout;
	sampler->mapped_bytes = stat->mapped_bytes;
	reread_maps(sampler);
}

void set_runtime(struct sampler *sampler, int runtime)
{
	struct thread_stat stat = read_stat(&sampler->main_thread);

	drop_runtime(sampler);
	follow_mappings(sampler, &stat);
	sampler->runtime = runtime;
}

static void add_new_threads(struct sampler *sampler)
{
	size_t known = sampler->other_count;
	pid_t *ids = list_threads(sampler->pid);

	for (pid_t *id = ids; *id; id++) {
		size_t i = 0;

		while (i < known && sampler->others[i].thread.id != *id)
			i++;
		if (i < known || *id == sampler->pid)
			continue;
		sampler->others = reallocate(sampler->others,
					     (sampler->other_count + 1) *
						     sizeof(*sampler->others));
		sampler->others[sampler->other_count++] =
			open_thread(sampler->pid, *id);
	}
	free(ids);
}

static long count_sleeps(const struct sampled_thread *thread)
{
	return status_number(thread->thread.id, "voluntary_ctxt_switches");
}

static void start_sample(struct sampler *sampler, struct sampled_thread *thread,
			 char state)
{
	const struct tick *tick = &sampler->tick;
	bool sleeps = state == 'S';

	if (thread->thread.seized) {
		thread->sample.end_ns = tick->now_ns;
		thread->sample.length_ns += tick->length_ns;
		return;
	}
	if (state != 'R' && state != 'D' && !(sleeps && tick->idle))
		return;

	sampler->recording->is_holding_up |= state == 'R';
	thread->sample = (struct sample){ tick->now_ns, tick->length_ns,
					  sampler->pid, thread->thread.id,
					  thread->sleep_stack };
	/* Each interruption may start a time limit afresh, so two have to do. */
	if (thread->is_settled && count_sleeps(thread) <= thread->sleeps + 1 &&
	    sleeps)
		add_sample(sampler->recording, thread->sample);
	else
		interrupt_thread(&thread->thread);
}

bool start_samples(struct sampler *sampler, const struct tick *tick)
{
	struct thread_stat stat = read_stat(&sampler->main_thread);

	if (!stat.state || (stat.state == 'Z' && stat.thread_count == 1))
		return false;
	sampler->tick = *tick;
	follow_mappings(sampler, &stat);
	if (stat.thread_count != 1 + sampler->other_count)
		add_new_threads(sampler);

	start_sample(sampler, &sampler->main_thread, stat.state);
	for (size_t i = sampler->other_count; i--;) {
		struct sampled_thread *thread = &sampler->others[i];
		char state = read_stat(thread).state;

		if (state || thread->thread.seized) {
			start_sample(sampler, thread, state);
		} else {
			close(thread->stat_file);
			*thread = sampler->others[--sampler->other_count];
		}
	}
	return true;
}

static bool has_unknown_frame(const struct location *frames, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!frames[i].binary)
			return true;
	return false;
}

static struct call *find_stack(struct sampler *sampler,
			       const struct snapshot *snapshot)
{
	static struct location frames[MAX_FRAMES];
	size_t count = unwind(&sampler->unwinder, snapshot, frames);

	if (has_unknown_frame(frames, count) &&
	    (!sampler->has_generated_code || maps_are_old(sampler))) {
		reread_maps(sampler);
		count = unwind(&sampler->unwinder, snapshot, frames);
		sampler->has_generated_code = has_unknown_frame(frames, count);
	}
	return add_stack(sampler->recording->root, frames, count);
}

static bool finish_sample(struct sampler *sampler,
			  struct sampled_thread *thread)
{
	struct snapshot snapshot;
	bool sleeps;

	if (!poll_thread(&thread->thread))
		return thread->thread.seized;
	take_snapshot(&sampler->unwinder, &thread->thread.registers, &snapshot);
	sleeps = sampler->tick.idle &&
		 snapshot.registers.system_call != NO_SYSTEM_CALL;
	if (sleeps)
		thread->sleeps = count_sleeps(thread);
	sampler->recording->yielded_ns -= monotonic_ns();
	release_thread(&thread->thread);
	sampler->recording->yielded_ns += monotonic_ns();

	thread->sample.innermost = find_stack(sampler, &snapshot);
	thread->is_settled = sleeps &&
			     thread->sleep_stack == thread->sample.innermost;
	thread->sleep_stack = sleeps ? thread->sample.innermost : NULL;
	add_sample(sampler->recording, thread->sample);
	sampler->has_samples = true;
	free(snapshot.stack);
	return thread->thread.seized;
}

bool finish_samples(struct sampler *sampler)
{
	bool pending = false;

	/* The main thread's exit is reported only after those of the others. */
	for (size_t i = 0; i < sampler->other_count; i++)
		pending |= finish_sample(sampler, &sampler->others[i]);
	return finish_sample(sampler, &sampler->main_thread) || pending;
}

void close_sampler(struct sampler *sampler)
{
	drop_runtime(sampler);
	close_unwinder(&sampler->unwinder);
	close(sampler->main_thread.stat_file);
	for (size_t i = 0; i < sampler->other_count; i++)
		close(sampler->others[i].stat_file);
	free(sampler->others);
	free(sampler);
}
