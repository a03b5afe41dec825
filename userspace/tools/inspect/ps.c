// SPDX-License-Identifier: MIT
/* kobjc ps */

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "inspect.h"
#include "target/process.h"

/* A name may hold newlines of its own. Null if the process has gone. */
static json_t *command_name(pid_t pid)
{
	char *path = format_string("/proc/%d/comm", pid);
	FILE *file = fopen(path, "re");
	char name[64];
	size_t length;

	free(path);
	if (!file)
		return json_null();
	length = fread(name, 1, sizeof(name), file);
	fclose(file);
	if (!length)
		return json_null();

	name[length - 1] = '\0';
	return text_value(name);
}

static json_t *list_processes(void)
{
	json_t *processes = json_array();
	DIR *proc = opendir("/proc");
	struct dirent *entry;

	if (!proc)
		fail(errno, "cannot read /proc");

	while ((entry = readdir(proc))) {
		pid_t pid = parse_id(entry->d_name);
		json_t *process;

		if (pid <= 0 || find_runtime(pid, &process) < 0)
			continue;
		json_object_set_new(process, "command", command_name(pid));
		json_array_append_new(processes, process);
	}
	closedir(proc);
	return processes;
}

static void print_table(const json_t *processes)
{
	json_t *process;
	size_t i;

	printf("%7s %8s %8s %8s %10s %10s %8s  %s\n", "PID", "CLASSES",
	       "REALIZED", "EXTENDED", "CACHE", "KERNEL", "ENTRIES", "COMMAND");
	json_array_foreach(processes, i, process) {
		printf("%7lld %8lld %8lld %8lld %10lld %10lld %8lld  %s\n",
		       number_at(process, "pid"), number_at(process, "classes"),
		       number_at(process, "realized"),
		       number_at(process, "extended"),
		       number_at(process, "cache_bytes"),
		       number_at(process, "kernel_bytes"),
		       number_at(process, "entries"),
		       text_at(process, "command") ?: "");
	}
}

int run_ps(const struct options *options)
{
	json_t *processes = list_processes();
	json_t *document = json_pack("{si so}", "version", DOCUMENT_VERSION,
				     "processes", processes);

	if (!json_array_size(processes))
		require_module();
	if (options->json)
		print_json(stdout, document);
	else
		print_table(processes);
	json_decref(document);
	close_output(stdout, "standard output");
	return EXIT_SUCCESS;
}
