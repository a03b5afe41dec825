// SPDX-License-Identifier: MIT
/* kobjc ps */

#include <stdlib.h>

#include "inspect.h"
#include "target/process.h"

static json_t *describe_processes(void)
{
	json_t *processes = json_array(), *process;
	pid_t *pids = list_processes();

	for (pid_t *pid = pids; *pid; pid++) {
		/* The counters can only be read through a file descriptor. */
		if (find_runtime(*pid, &process) < 0 && has_runtime(*pid))
			process = json_pack("{si}", "pid", *pid);
		if (!process)
			continue;
		json_object_set_new(process, "command", command_name(*pid));
		json_array_append_new(processes, process);
	}
	free(pids);
	return processes;
}

static void print_counter(const json_t *process, const char *key, int width)
{
	if (json_object_get(process, key))
		printf(" %*lld", width, number_at(process, key));
	else
		printf(" %*s", width, "-");
}

static void print_table(const json_t *processes)
{
	json_t *process;
	size_t i;

	printf("%7s %8s %8s %8s %10s %10s %8s  %s\n", "PID", "CLASSES",
	       "REALIZED", "EXTENDED", "CACHE", "KERNEL", "ENTRIES", "COMMAND");
	json_array_foreach(processes, i, process) {
		printf("%7lld", number_at(process, "pid"));
		print_counter(process, "classes", 8);
		print_counter(process, "realized", 8);
		print_counter(process, "extended", 8);
		print_counter(process, "cache_bytes", 10);
		print_counter(process, "kernel_bytes", 10);
		print_counter(process, "entries", 8);
		printf("  %s\n", text_at(process, "command") ?: "");
	}
}

int run_ps(const struct options *options)
{
	json_t *processes = describe_processes();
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
