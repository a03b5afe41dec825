// SPDX-License-Identifier: MIT
/* The kernel makes the ptrace checks: for /proc/PID, and pidfd_getfd(). */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/kobjc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "process.h"

#define COUNTER_PREFIX "kobjc-"
#define READ_SIZE 4096

/* New in Linux 6.9. */
#ifndef PIDFD_THREAD
#define PIDFD_THREAD O_EXCL
#endif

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

/* The value of a line of /proc/PID/status, to free(). Empty if there is none. */
static char *status_text(pid_t thread, const char *key)
{
	char *status = read_proc_file(thread, "status");
	char *label = format_string("\n%s:\t", key);
	char *line = strstr(status, label), *value;

	line = line ? line + strlen(label) : "";
	value = format_string("%.*s", (int)strcspn(line, "\n"), line);
	free(label);
	free(status);
	return value;
}

long status_number(pid_t thread, const char *key)
{
	char *text = status_text(thread, key);
	long number = strtol(strrchr(text, '\t') ?: text, NULL, 10);

	free(text);
	return number;
}

/* The letter that ps shows, or zero if there is no such thread. */
static char thread_state(pid_t thread)
{
	char *text = status_text(thread, "State"), state = *text;

	free(text);
	return state;
}

bool is_stopped(pid_t thread)
{
	char state = thread_state(thread);

	return state == 'T' || state == 't';
}

bool has_exited(pid_t thread)
{
	char state = thread_state(thread);

	return !state || state == 'Z' || state == 'X';
}

/* The numbered entries of a directory, and then zero. */
static pid_t *list_ids(const char *path)
{
	DIR *directory = opendir(path);
	struct dirent *entry;
	pid_t *ids = NULL;
	size_t count = 0;

	while (directory && (entry = readdir(directory))) {
		if (parse_id(entry->d_name) <= 0)
			continue;
		ids = grow_array(ids, count, sizeof(*ids));
		ids[count++] = parse_id(entry->d_name);
	}
	if (directory)
		closedir(directory);
	ids = grow_array(ids, count, sizeof(*ids));
	ids[count] = 0;
	return ids;
}

pid_t *list_processes(void)
{
	return list_ids("/proc");
}

pid_t *list_threads(pid_t pid)
{
	char *path = format_string("/proc/%d/task", pid);
	pid_t *ids = list_ids(path);

	free(path);
	return ids;
}

pid_t live_thread(pid_t pid)
{
	pid_t *ids, thread;

	if (thread_state(pid) != 'Z')
		return pid;
	ids = list_threads(pid);
	thread = ids[0] == pid ? ids[1] : ids[0];
	free(ids);
	return thread;
}

json_t *command_name(pid_t thread)
{
	char *name = read_proc_file(thread, "comm");
	size_t length = strlen(name);
	json_t *value;

	/* The name may hold newlines besides the one that ends it. */
	if (length)
		name[length - 1] = '\0';
	value = text_value(length ? name : NULL);
	free(name);
	return value;
}

bool has_runtime(pid_t pid)
{
	char *maps = read_proc_file(live_thread(pid), "maps");
	bool found = strstr(maps, " /dev/kobjc\n");

	free(maps);
	return found;
}

/* The kernel cuts a process's name short, so its first argument counts too. */
static bool is_named(pid_t pid, const char *name)
{
	char *arguments = read_proc_file(live_thread(pid), "cmdline");
	json_t *command = command_name(pid), *wanted = text_value(name);
	bool named = json_equal(command, wanted) ||
		     !strcmp(basename(arguments), name);

	json_decref(command);
	json_decref(wanted);
	free(arguments);
	return named;
}

pid_t parse_process(const char *text)
{
	char *name, *list = format_string("%s", "");
	pid_t *pids, found = 0;
	size_t count = 0;

	if (!text[strspn(text, "0123456789")])
		return (pid_t)parse_number("PID", text);
	if (strchr(text, '/'))
		usage_error(
			"'%s' is no PID or process's name: a COMMAND needs -- before it",
			escape(text));

	name = unescape(text);
	pids = list_processes();
	for (pid_t *pid = pids; *pid; pid++) {
		char *shorter = list;

		if (!is_named(*pid, name) || !has_runtime(*pid))
			continue;
		found = *pid;
		count++;
		list = format_string("%s %d", shorter, *pid);
		free(shorter);
	}
	if (!count) {
		require_module();
		fail(0, "no process named '%s' has a runtime", escape(name));
	}
	if (count > 1)
		fail(0, "%zu processes are named '%s'; choose one:%s", count,
		     escape(name), list);
	free(pids);
	free(list);
	free(name);
	return found;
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

pid_t runtime_owner(int runtime)
{
	static const char label[] = COUNTER_PREFIX "pid:";
	char *name = format_string("fdinfo/%d", runtime);
	char *info = read_proc_file(getpid(), name),
	     *line = strstr(info, label);
	pid_t pid = line ? parse_id(line + strlen(label)) : 0;

	free(info);
	free(name);
	return pid;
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
	pid_t group = (pid_t)status_number(pid, "Tgid"),
	      thread = live_thread(pid);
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

/* Exchanges @runtime, which only its owner may use, for an observer. */
static int observe(pid_t pid, int runtime)
{
	char *path = format_string("/proc/%d/mem", live_thread(pid) ?: pid);
	struct kobjc_observe request = { .header.size = sizeof(request) };
	int version = ioctl(runtime, KOBJC_IOC_ABI_VERSION), observer = -1;

	if (version != KOBJC_ABI_VERSION)
		fail(0,
		     "the module has ABI version %d and this command needs %d; install both from one release and reload the module",
		     version, KOBJC_ABI_VERSION);

	request.memory_fd = open(path, O_RDONLY | O_CLOEXEC);
	if (request.memory_fd >= 0)
		observer = ioctl(runtime, KOBJC_IOC_OBSERVE, &request);
	if (observer < 0)
		cannot_inspect(pid, errno);
	close(request.memory_fd);
	close(runtime);
	free(path);
	return observer;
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
	return observe(pid, fd);
}
