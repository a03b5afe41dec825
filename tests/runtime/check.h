/* SPDX-License-Identifier: MIT */
/*
 * Checks for tests in C, C++, Objective-C and Objective-C++.
 *
 * A program defines cases with TEST() and returns run_tests() from main(). The
 * cases run in one process, in the order written, and print TAP; an argument
 * picks one by name. A check that fails says where, and the case goes on. One
 * that fails in a forked child fails the case too, however the child ends.
 */
#ifndef KOBJC_TESTS_CHECK_H
#define KOBJC_TESTS_CHECK_H

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))
#define CHECK_HERE __FILE__, __LINE__
#define CHECK_MAX_CASES 128
#define CHECK_CHILD_SECONDS 60

struct check_case {
	const char *name;
	void (*run)(void);
};

struct check_state {
	struct check_case cases[CHECK_MAX_CASES];
	int case_count;
	/* In this process. */
	int failures;
	/* In it and all that it forks: shared memory, mapped by run_tests(). */
	int *family_failures;
	const char *skip_reason;
	pthread_mutex_t events_lock;
	char events[4096];
};

/* Weak, so that a program and its libraries share one. */
__attribute__((weak)) struct check_state check_state;

CHECK_PRINTF(4)
static inline bool check_that(const char *file, int line, bool holds,
			      const char *format, ...)
{
	va_list arguments;

	if (holds)
		return true;
	__atomic_add_fetch(&check_state.failures, 1, __ATOMIC_RELAXED);
	if (check_state.family_failures)
		__atomic_add_fetch(check_state.family_failures, 1,
				   __ATOMIC_RELAXED);
	flockfile(stdout);
	printf("# %s:%d: ", file, line);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');
	fflush(stdout);
	funlockfile(stdout);
	return false;
}

static inline bool check_equal(const char *file, int line, const char *what,
			       long got, long want)
{
	return check_that(file, line, got == want,
			  "%s is %ld (%#lx), not %ld (%#lx)", what, got, got,
			  want, want);
}

static inline bool check_string(const char *file, int line, const char *what,
				const char *got, const char *want)
{
	return check_that(file, line,
			  got && want ? !strcmp(got, want) : got == want,
			  "%s is \"%s\", not \"%s\"", what, got ?: "NULL",
			  want ?: "NULL");
}

static inline bool check_contains(const char *file, int line, const char *text,
				  const char *part)
{
	return check_that(file, line, strstr(text, part), "no \"%s\" in \"%s\"",
			  part, text);
}

/* Each yields whether it held. CHECK_EQ() takes integers and pointers. */
#define CHECK(holds) check_that(CHECK_HERE, !!(holds), "not so: %s", #holds)
#define CHECK_EQ(got, want) \
	check_equal(CHECK_HERE, #got, (long)(got), (long)(want))
#define CHECK_STR(got, want) check_string(CHECK_HERE, #got, got, want)
#define CHECK_CONTAINS(text, part) check_contains(CHECK_HERE, text, part)

/* Ends the program if it does not hold: for what the rest cannot do without. */
#define REQUIRE(holds) ((void)(CHECK(holds) || (_exit(1), 0)))

/* Appends a word to the event log, from any thread or image. */
CHECK_PRINTF(1) static inline void event(const char *format, ...)
{
	char *log = check_state.events;
	va_list arguments;
	size_t used;

	pthread_mutex_lock(&check_state.events_lock);
	used = strlen(log);
	REQUIRE(used + 2 < sizeof(check_state.events));
	if (used)
		log[used++] = ' ';
	va_start(arguments, format);
	vsnprintf(log + used, sizeof(check_state.events) - used, format,
		  arguments);
	va_end(arguments);
	pthread_mutex_unlock(&check_state.events_lock);
}

static inline bool check_events(const char *file, int line, const char *want)
{
	bool same;

	pthread_mutex_lock(&check_state.events_lock);
	same = check_string(file, line, "the event log", check_state.events,
			    want);
	check_state.events[0] = '\0';
	pthread_mutex_unlock(&check_state.events_lock);
	return same;
}

/* Compares the log, its events joined by spaces, and empties it. */
#define CHECK_EVENTS(want) check_events(CHECK_HERE, want)

/* How a child ended, and what it wrote to stderr. */
struct child {
	/* -1 if a signal ended it. */
	int status;
	/* 0 if it exited, SIGALRM if it hung. */
	int signal;
	/* Of @errors, without those of a backtrace. */
	int lines;
	char errors[16384];
};

/* Runs @body after fork(). The status is 1 if one of its checks failed. */
static inline struct child run_child(void (*body)(void))
{
	int errors = memfd_create("stderr", MFD_CLOEXEC);
	const struct rlimit no_core = { 0, 0 };
	struct child child;
	ssize_t length;
	int status;
	pid_t pid;

	REQUIRE(errors >= 0);
	fflush(NULL);
	pid = fork();
	REQUIRE(pid >= 0);
	if (!pid) {
		dup2(errors, STDERR_FILENO);
		setrlimit(RLIMIT_CORE, &no_core);
		alarm(CHECK_CHILD_SECONDS);
		check_state.failures = 0;
		body();
		fflush(NULL);
		_exit(check_state.failures != 0);
	}
	REQUIRE(TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid);
	child.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
	child.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	length = pread(errors, child.errors, sizeof(child.errors) - 1, 0);
	REQUIRE(length >= 0);
	close(errors);
	child.errors[length] = '\0';
	child.lines = 0;
	while (length--)
		child.lines += child.errors[length] == '\n';
	for (char *at = child.errors; (at = strstr(at, "]:   #")); at++)
		child.lines--;
	return child;
}

/* The arguments after @signal are what the one line must name, then NULL. */
static inline void check_child(const char *file, int line, void (*body)(void),
			       int signal, ...)
{
	struct child child = run_child(body);
	const char *name;
	va_list names;

	check_that(file, line, child.signal == signal && child.status <= 0,
		   "the child had status %d and signal %d, and wrote \"%s\"",
		   child.status, child.signal, child.errors);
	va_start(names, signal);
	name = va_arg(names, const char *);
	if (name)
		check_that(
			file, line,
			child.lines == 1 && !strncmp(child.errors, "kobjc[", 6),
			"not one line from the runtime: \"%s\"", child.errors);
	else
		check_string(file, line, "stderr", child.errors, "");
	for (; name; name = va_arg(names, const char *))
		check_contains(file, line, child.errors, name);
	va_end(names);
}

/* In a child, @body passes in silence, or warns or aborts with these names. */
#define CHECK_QUIET(body) check_child(CHECK_HERE, body, 0, NULL)
#define CHECK_WARNS(body, ...) \
	check_child(CHECK_HERE, body, 0, __VA_ARGS__, NULL)
#define CHECK_FATAL(body, ...) \
	check_child(CHECK_HERE, body, SIGABRT, __VA_ARGS__, NULL)

/* The file descriptor of /dev/kobjc, or -1. */
static inline int runtime_descriptor(void)
{
	DIR *descriptors = opendir("/proc/self/fd");
	struct dirent *entry;
	int found = -1;

	REQUIRE(descriptors);
	while (found < 0 && (entry = readdir(descriptors))) {
		char target[32] = "";

		if (readlinkat(dirfd(descriptors), entry->d_name, target,
			       sizeof(target) - 1) > 0 &&
		    !strcmp(target, "/dev/kobjc"))
			found = (int)strtol(entry->d_name, NULL, 10);
	}
	closedir(descriptors);
	return found;
}

/*
 * A count from the kernel: "classes", "realized", "extended", "selectors",
 * "cache-bytes", "kernel-bytes" or "entries". Reading one makes no entry.
 */
static inline long runtime_count(const char *name)
{
	char text[1024] = "";
	const char *found;
	char key[64];
	FILE *info;

	snprintf(key, sizeof(key), "/proc/self/fdinfo/%d",
		 runtime_descriptor());
	info = fopen(key, "re");
	REQUIRE(info);
	REQUIRE(fread(text, 1, sizeof(text) - 1, info));
	fclose(info);
	snprintf(key, sizeof(key), "kobjc-%s:\t", name);
	found = strstr(text, key);
	REQUIRE(found);
	return strtol(found + strlen(key), NULL, 10);
}

static inline long kernel_entries(void)
{
	return runtime_count("entries");
}

/* Marks the running case as skipped. The caller then returns. */
static inline long resident_bytes(void)
{
	FILE *file = fopen("/proc/self/statm", "re");
	long pages = 0;

	REQUIRE(file && fscanf(file, "%*s %ld", &pages) == 1);
	fclose(file);
	return pages * getpagesize();
}

static inline void skip(const char *reason)
{
	check_state.skip_reason = reason;
}

static inline void check_register(const char *name, void (*run)(void))
{
	REQUIRE(check_state.case_count < CHECK_MAX_CASES);
	check_state.cases[check_state.case_count].name = name;
	check_state.cases[check_state.case_count++].run = run;
}

#define TEST(name)                                                     \
	static void test_##name(void);                                 \
	__attribute__((constructor)) static void register_##name(void) \
	{                                                              \
		check_register(#name, test_##name);                    \
	}                                                              \
	static void test_##name(void)

static inline int run_tests(int argc, char **argv)
{
	int *failures = (int *)mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int count = 0;

	REQUIRE(failures != MAP_FAILED);
	*failures = check_state.failures;
	check_state.family_failures = failures;
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (int i = 0; i < check_state.case_count; i++) {
		const struct check_case *test = &check_state.cases[i];
		int before = *failures;

		if (argc > 1 && strcmp(argv[1], test->name) != 0)
			continue;
		check_state.skip_reason = NULL;
		test->run();
		count++;
		if (*failures != before)
			printf("not ok %d %s\n", count, test->name);
		else if (check_state.skip_reason)
			printf("ok %d %s # SKIP %s\n", count, test->name,
			       check_state.skip_reason);
		else
			printf("ok %d %s\n", count, test->name);
	}
	CHECK(count > 0);
	printf("1..%d\n", count);
	return *failures != 0;
}

#endif /* KOBJC_TESTS_CHECK_H */
