/* SPDX-License-Identifier: MIT */
/*
 * Stops another process's threads for a moment, with ptrace. They get no signal,
 * a process that was stopped stays so, and all go on if this process is killed.
 */
#ifndef KOBJC_TOOLS_THREADS_H
#define KOBJC_TOOLS_THREADS_H

#include "registers.h"

struct thread {
	pid_t id;
	/* Its exit status is for command.c to collect. */
	bool is_command;
	/* We are its tracer. */
	bool seized;
	/* Then the next three are valid. */
	bool stopped;
	/* A PTRACE_EVENT_* value, or zero if it has stopped to take @signal. */
	int event;
	int signal;
	struct registers registers;
};

/* Asks it to stop, which brings a SIGCHLD. Returns zero or an errno. */
int interrupt_thread(struct thread *thread);
/* Has it stop as it exits, with its memory intact, and for signals. Likewise. */
int stop_at_exit(struct thread *thread);
/* Updates a seized thread, which may have stopped or exited. Returns @stopped. */
bool poll_thread(struct thread *thread);
/* Lets a stopped thread go on as if it were not traced, until its next stop. */
void resume_thread(struct thread *thread);
/* Lets a stopped thread go on, untraced. */
void release_thread(struct thread *thread);

/* Fails, with the reason why interrupt_thread() has given @error. */
_Noreturn void cannot_stop(pid_t pid, int error);

struct threads {
	struct thread *threads;
	size_t count;
};

/*
 * Stops every thread of @pid, or fails. It does not wait long for a thread in an
 * uninterruptible sleep, which is left with @stopped false.
 */
void stop_threads(pid_t pid, struct threads *threads);
void release_threads(struct threads *threads);

#endif /* KOBJC_TOOLS_THREADS_H */
