// SPDX-License-Identifier: MIT
/*
 * The trace is read once the command has ended, so that reading takes no time
 * from it. A full buffer drops the newest events, and keeps the launch.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ftrace.h"
#include "instance.h"
#include "target/command.h"

void require_tracepoints(void)
{
	const char *path;
	char *events;

	require_module();
	if (tracefs_tracing_dir_is_mounted(false, &path) != 1)
		fail(0,
		     "profiling needs tracefs: sudo mount -t tracefs tracefs /sys/kernel/tracing");
	if (eaccess(path, W_OK | X_OK))
		fail(errno,
		     "profiling needs root (sudo, or kobjc-run --guest uml) to write to %s",
		     path);

	events = format_string("%s/events/kobjc", path);
	if (access(events, F_OK))
		fail(0, "the module has no tracepoints: there is no %s",
		     events);
	free(events);
}

static void set(struct tracefs_instance *instance, const char *file,
		const char *value)
{
	if (tracefs_instance_file_write(instance, file, value) < 0)
		fail(errno, "cannot write %s to the trace's %s", value, file);
}

static void set_number(struct tracefs_instance *instance, const char *file,
		       long number)
{
	char *value = format_string("%ld", number);

	set(instance, file, value);
	free(value);
}

/* Our id in the initial pid namespace, which the filter and the events use. */
static long own_traced_id(struct tracefs_instance *instance)
{
	char *trace, *dash, *mark;
	long id;

	set(instance, "trace_marker", "kobjc");
	trace = tracefs_instance_file_read(instance, "trace", NULL);
	mark = trace ? strstr(trace, "tracing_mark_write: kobjc") : NULL;
	dash = mark ? memrchr(trace, '-', mark - trace) : NULL;
	id = dash ? strtol(dash + 1, NULL, 10) : 0;
	if (id <= 0)
		fail(0, "cannot read our own mark from the trace");
	free(trace);
	return id;
}

/* From here on, it records this process and all that it starts. */
static void configure(struct tracefs_instance *instance, long buffer_kib)
{
	set(instance, "trace_clock", "mono");
	set(instance, "options/overwrite", "0");
	set(instance, "options/markers", "1");
	set(instance, "options/event-fork", "1");
	set_number(instance, "buffer_size_kb", buffer_kib);
	set(instance, "tracing_on", "1");
	set_number(instance, "set_event_pid", own_traced_id(instance));

	for (const struct handler *at = launch_handlers; at->event; at++) {
		char *file = format_string("events/%s/%s/enable", at->system,
					   at->event);

		set(instance, file, "1");
		free(file);
	}
}

static long long count_lost(struct tracefs_instance *instance)
{
	static const char label[] = "dropped events:";
	long cpus = sysconf(_SC_NPROCESSORS_CONF);
	long long lost = 0;

	for (long cpu = 0; cpu < cpus; cpu++) {
		char *file = format_string("per_cpu/cpu%ld/stats", cpu);
		char *stats = tracefs_instance_file_read(instance, file, NULL);
		char *line = stats ? strstr(stats, label) : NULL;

		if (line)
			lost += strtoll(line + strlen(label), NULL, 10);
		free(stats);
		free(file);
	}
	return lost;
}

static void parse_format(struct tep_handle *formats, const struct handler *at)
{
	int size;
	char *text = tracefs_event_file_read(NULL, at->system, at->event,
					     "format", &size);

	if (!text || tep_parse_event(formats, text, size, at->system))
		fail(0, "cannot read the format of %s", at->event);
	free(text);
}

static struct tep_handle *read_formats(void)
{
	static const char *const no_systems[] = { NULL };
	struct tep_handle *formats;

	formats = tracefs_local_events_system(NULL, no_systems);
	if (!formats)
		fail(errno, "cannot read the trace's formats");
	for (const struct handler *at = launch_handlers; at->event; at++)
		parse_format(formats, at);
	return formats;
}

static int take_event(struct tep_event *format, struct tep_record *record,
		      int cpu __attribute__((unused)), void *launch)
{
	launch_take(launch, format, record);
	return 0;
}

int trace_command(const struct options *options, struct launch *launch)
{
	struct tracefs_instance *instance;
	struct tep_handle *formats;
	struct command command;
	int status;

	preload("mark-main.so");
	formats = read_formats();
	instance = create_instance();
	begin_patching();
	configure(instance, options->buffer_kib ?: DEFAULT_BUFFER_KIB);
	end_patching();

	start_command(options, &command);
	status = finish_command(&command);

	set(instance, "tracing_on", "0");
	launch->lost_events = count_lost(instance);
	if (tracefs_iterate_raw_events(formats, instance, NULL, 0, take_event,
				       launch) < 0)
		fail(errno, "cannot read the trace");
	remove_instance();
	tep_free(formats);
	return status;
}
