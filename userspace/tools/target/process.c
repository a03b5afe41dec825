// SPDX-License-Identifier: MIT
/* The kernel makes the ptrace checks: for /proc/PID/fd, and pidfd_getfd(). */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "process.h"

#define COUNTER_PREFIX "kobjc-"
#define READ_SIZE 4096

/* New in Linux 6.9. */
#ifndef PIDFD_THREAD
#define PIDFD_THREAD O_EXCL
#endif

struct status {
	pid_t process;
	/* The letter that ps shows. */
	char state;
};

char *read_proc_file(pid_t pid, const char *name)
{
	char *path = format_string("/proc/%d/%s", pid, name), *text = NULL;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t length = 0, room = 0;
	ssize_t got = 0;

	free(path);
	do {
		length += got;
		if (room - length < READ_SIZE) {
			room = 2 * room + READ_SIZE;
			text = reallocate(text, room);
		}
	} while ((got = read(fd, text + length, room - length - 1)) > 0);
	text[length] = '\0';
	if (fd >= 0)
		close(fd);
	return text;
}

/* Zeroed if there is no such thread. */
static struct status read_status(pid_t thread)
{
	static const char state[] = "State:\t", group[] = "Tgid:";
	char *path = format_string("/proc/%d/status", thread);
	FILE *file = fopen(path, "re");
	struct status status = {};
	char line[256];

	free(path);
	if (!file)
		return status;
	/* The state comes first. */
	while (!status.process && fgets(line, sizeof(line), file)) {
		if (!strncmp(line, state, strlen(state)))
			status.state = line[strlen(state)];
		if (!strncmp(line, group, strlen(group)))
			status.process = parse_id(line + strlen(group));
	}
	fclose(file);
	return status;
}

bool is_stopped(pid_t thread)
{
	char state = read_status(thread).state;

	return state == 'T' || state == 't';
}

pid_t live_thread(pid_t pid)
{
	struct dirent *entry;
	pid_t thread = 0;
	DIR *threads;
	char *path;

	if (read_status(pid).state != 'Z')
		return pid;

	path = format_string("/proc/%d/task", pid);
	threads = opendir(path);
	free(path);
	if (!threads)
		return 0;
	while (!thread && (entry = readdir(threads)))
		if (parse_id(entry->d_name) != pid)
			thread = parse_id(entry->d_name);
	closedir(threads);
	return thread;
}

/* "kobjc-cache-bytes:\t80" becomes the member "cache_bytes". */
static void add_counter(json_t *counters, char *line)
{
	char *colon = strchr(line, ':');

	if (!colon ||
	    strncmp(line, COUNTER_PREFIX, strlen(COUNTER_PREFIX)) != 0)
		return;

	*colon = '\0';
	line += strlen(COUNTER_PREFIX);
	for (char *dash = line; (dash = strchr(dash, '-'));)
		*dash = '_';
	json_object_set_new(counters, line,
			    json_integer(strtoll(colon + 1, NULL, 10)));
}

/* NULL unless @holder's file descriptor @fd is for a runtime that @owner has. */
static json_t *read_counters(const char *holder, int fd, pid_t owner)
{
	char *path = format_string("%s/fdinfo/%d", holder, fd);
	json_t *counters = json_object();
	FILE *info = fopen(path, "re");
	size_t room = 0;
	char *line = NULL;

	if (info) {
		while (getline(&line, &room, info) > 0)
			add_counter(counters, line);
		fclose(info);
	}
	free(line);
	free(path);

	if (number_at(counters, "pid") == owner)
		return counters;
	json_decref(counters);
	return NULL;
}

int find_runtime(pid_t pid, json_t **counters)
{
	char *process = format_string("/proc/%d", live_thread(pid) ?: pid);
	char *path = format_string("%s/fd", process);
	DIR *descriptors = opendir(path);
	int error = descriptors ? ENXIO : errno;
	struct dirent *entry;
	int fd = -1;

	*counters = NULL;
	while (descriptors && !*counters && (entry = readdir(descriptors))) {
		char target[PATH_MAX] = "";

		if (readlinkat(dirfd(descriptors), entry->d_name, target,
			       sizeof(target) - 1) < 0 &&
		    errno == EACCES)
			error = EACCES;
		/* The fdinfo of some other files is long, or takes locks. */
		if (!strstr(target, "kobjc"))
			continue;

		fd = parse_id(entry->d_name);
		*counters = read_counters(process, fd, pid);
	}

	if (descriptors)
		closedir(descriptors);
	free(path);
	free(process);
	errno = error;
	return *counters ? fd : -1;
}

static _Noreturn void cannot_inspect(pid_t pid, int error)
{
	require_module();
	if (error == ESRCH || error == ENOENT)
		fail(0, "there is no process %d", pid);
	if (error == ENXIO || error == EBADF)
		fail(0, "process %d has no runtime, or has closed /dev/kobjc",
		     pid);
	if (error == EACCES || error == EPERM)
		fail(0,
		     "process %d can be inspected only by someone who may ptrace it",
		     pid);
	fail(error, "cannot inspect process %d", pid);
}

/* Returns a pidfd that leads to the file descriptors of @pid, or fails. */
static int open_process(pid_t pid)
{
	pid_t group = read_status(pid).process, thread = live_thread(pid);
	int pidfd;

	if (group && group != pid)
		fail(0, "%d is a thread of process %d", pid, group);
	if (!thread)
		fail(0, "process %d has exited", pid);

	pidfd = pidfd_open(thread, thread == pid ? 0 : PIDFD_THREAD);
	if (pidfd < 0 && errno == EINVAL && thread != pid)
		fail(0,
		     "the main thread of process %d has exited, so inspecting it needs Linux 6.9",
		     pid);
	if (pidfd < 0)
		cannot_inspect(pid, errno);
	return pidfd;
}

int open_runtime(pid_t pid)
{
	int process = open_process(pid);
	json_t *counters;
	int fd;

	fd = find_runtime(pid, &counters);
	if (fd >= 0)
		fd = pidfd_getfd(process, fd, 0);
	if (fd < 0)
		cannot_inspect(pid, errno);
	json_decref(counters);
	close(process);

	/* The process may have put another file there in the meantime. */
	counters = read_counters("/proc/self", fd, pid);
	if (!counters)
		cannot_inspect(pid, ENXIO);
	json_decref(counters);
	return fd;
}
