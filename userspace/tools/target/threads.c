// SPDX-License-Identifier: MIT

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "process.h"
#include "threads.h"

/* How long stop_threads() waits for the next thread to stop. */
#define PATIENCE_S 2

int interrupt_thread(struct thread *thread)
{
	if (ptrace(PTRACE_SEIZE, thread->id, NULL, 0))
		return errno;
	thread->seized = true;
	ptrace(PTRACE_INTERRUPT, thread->id, NULL, NULL);
	return 0;
}

int stop_at_exit(struct thread *thread)
{
	if (ptrace(PTRACE_SEIZE, thread->id, NULL, PTRACE_O_TRACEEXIT))
		return errno;
	thread->seized = true;
	return 0;
}

bool poll_thread(struct thread *thread)
{
	const int flags = WEXITED | WNOHANG | __WALL;
	siginfo_t info = {};

	if (!thread->seized || thread->stopped)
		return thread->stopped;

	if (waitid(P_PID, thread->id, &info, flags | WNOWAIT)) {
		thread->seized = false;
	} else if (info.si_pid && info.si_code == CLD_TRAPPED) {
		thread->event = info.si_status >> 8;
		thread->signal = info.si_status & 0xff;
		thread->stopped = true;
		if (!read_registers(thread->id, &thread->registers))
			release_thread(thread);
	} else if (info.si_pid) {
		/* Its real parent hears of the exit only once its tracer has. */
		if (!thread->is_command)
			waitid(P_PID, thread->id, &info, flags);
		thread->seized = false;
	}
	return thread->stopped;
}

void resume_thread(struct thread *thread)
{
	long signal = thread->event ? 0 : thread->signal;
	/* The whole process has been stopped, as by Ctrl-Z, and must stay so. */
	bool stays = thread->event == PTRACE_EVENT_STOP &&
		     thread->signal != SIGTRAP;

	ptrace(stays ? PTRACE_LISTEN : PTRACE_CONT, thread->id, NULL, signal);
	thread->stopped = false;
}

void release_thread(struct thread *thread)
{
	long signal = thread->event ? 0 : thread->signal;

	/* This fails if it has been killed, and poll_thread() will see its exit. */
	thread->seized = ptrace(PTRACE_DETACH, thread->id, NULL, signal) != 0;
	thread->stopped = false;
}

void cannot_stop(pid_t pid, int error)
{
	long tracer = status_number(pid, "TracerPid");

	if (tracer)
		fail(0, "process %d is being debugged by process %ld", pid,
		     tracer);
	fail(error, "cannot stop process %d", pid);
}

static bool is_listed(const struct threads *threads, size_t count, pid_t id)
{
	for (size_t i = 0; i < count; i++)
		if (threads->threads[i].id == id)
			return true;
	return false;
}

/* Returns whether there were any. */
static bool interrupt_new_threads(pid_t pid, struct threads *threads)
{
	size_t known = threads->count;
	pid_t *ids = list_threads(pid);

	for (pid_t *id = ids; *id; id++) {
		struct thread thread = { .id = *id };
		int error;

		if (is_listed(threads, known, *id))
			continue;
		error = interrupt_thread(&thread);
		if (error && !has_exited(*id))
			cannot_stop(pid, error);
		if (error)
			continue;
		threads->threads = grow_array(threads->threads, threads->count,
					      sizeof(thread));
		threads->threads[threads->count++] = thread;
	}
	free(ids);
	return threads->count > known;
}

static bool have_all_stopped(struct threads *threads)
{
	bool all = true;

	for (size_t i = 0; i < threads->count; i++)
		all &= poll_thread(&threads->threads[i]) ||
		       !threads->threads[i].seized;
	return all;
}

void stop_threads(pid_t pid, struct threads *threads)
{
	const struct timespec patience = { .tv_sec = PATIENCE_S };
	sigset_t child, previous;

	*threads = (struct threads){};
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, &previous);

	/* Until it has stopped, a thread can start another. */
	while (interrupt_new_threads(pid, threads))
		while (!have_all_stopped(threads) &&
		       sigtimedwait(&child, NULL, &patience) > 0)
			continue;
	sigprocmask(SIG_SETMASK, &previous, NULL);
	if (!threads->count)
		fail(0, "process %d has exited", pid);
}

void release_threads(struct threads *threads)
{
	for (size_t i = 0; i < threads->count; i++)
		if (poll_thread(&threads->threads[i]))
			release_thread(&threads->threads[i]);
	free(threads->threads);
}
