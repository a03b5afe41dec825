// SPDX-License-Identifier: MIT
/* kobjc trace. However this process ends, its files close and the trace stops. */

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "choice.h"
#include "messages.h"
#include "target/arrivals.h"
#include "target/command.h"
#include "target/process.h"
#include "target/tree.h"
#include "trace.h"

#define KIB 1024
#define READ_SIZE 0x10000
/* Read in batches: waking us for each message would slow the sender down. */
#define BATCH_US 1000
/* Without --buffer-size, processes beyond this many get a smaller buffer. */
#define LARGE_BUFFERS 16
#define SMALL_BUFFER_KIB 256

/* The trace of one process. */
struct stream {
	struct stream *next;
	int fd;
	struct history history;
	/* Bytes of a record whose rest has yet to be read. */
	size_t held;
	_Alignas(uint64_t) char bytes[READ_SIZE];
};

struct session {
	const struct options *options;
	struct log log;
	/* Oldest first. */
	struct stream *streams;
	size_t stream_count;
	/* Streams so far, those that have ended included. */
	json_int_t processes;
	/* Without a COMMAND, only its signals are used. */
	struct command command;
	/* -1 without a command. */
	int arrivals;
};

/* Rounds --buffer-size up to a size that the kernel accepts. */
static uint32_t buffer_size(const struct session *session)
{
	uint32_t size = KOBJC_MIN_TRACE_BUFFER;
	long kib = session->options->buffer_kib;

	if (!kib)
		kib = session->stream_count < LARGE_BUFFERS ?
			      DEFAULT_BUFFER_KIB :
			      SMALL_BUFFER_KIB;
	while (size < kib * KIB)
		size *= 2;
	return size;
}

/* Returns false, with errno, if the kernel refuses. */
static bool add_stream(struct session *session, pid_t pid, int runtime)
{
	char *classes = join_patterns(&session->options->filter, false);
	char *selectors = join_patterns(&session->options->filter, true);
	struct kobjc_trace request = {
		.header.size = sizeof(request),
		.class_name = (uintptr_t)classes,
		.selector_name = (uintptr_t)selectors,
		.buffer_size = buffer_size(session),
	};
	int fd = ioctl(runtime, KOBJC_IOC_TRACE, &request);
	struct stream **end = &session->streams;

	free(classes);
	free(selectors);
	if (fd < 0 && errno == E2BIG &&
	    request.header.limit == KOBJC_LIMIT_NAME)
		fail(0,
		     "the patterns for classes, and those for selectors, can take at most %llu bytes",
		     request.header.culprit);
	if (fd < 0)
		return false;

	while (*end)
		end = &(*end)->next;
	*end = allocate(sizeof(**end));
	(*end)->fd = fd;
	(*end)->history.pid = pid;
	session->stream_count++;
	session->processes++;
	return true;
}

static void remove_stream(struct session *session, struct stream **link)
{
	struct stream *stream = *link;

	*link = stream->next;
	session->stream_count--;
	close(stream->fd);
	free(stream);
}

/* Logs what one read gives. Returns how many bytes that was: zero at the end. */
static size_t read_stream(struct stream *stream, struct log *log)
{
	ssize_t got = read(stream->fd, stream->bytes + stream->held,
			   sizeof(stream->bytes) - stream->held);
	const struct kobjc_record *record = (void *)stream->bytes;

	if (got < 0)
		fail(errno, "cannot read the trace");
	stream->held += got;
	while (stream->held >= sizeof(*record) &&
	       stream->held >= record->size) {
		log_record(log, &stream->history, record);
		stream->held -= record->size;
		record = (const void *)((const char *)record + record->size);
	}
	memmove(stream->bytes, record, stream->held);
	return got;
}

static void trace_arrival(struct session *session)
{
	struct arrival arrival;

	if (!take_arrival(session->arrivals, &arrival))
		return;
	if (!add_stream(session, arrival.pid, arrival.runtime))
		fail(errno, "cannot trace a process of the command");
	close(arrival.runtime);
	resume_arrival(&arrival);
}

/* Waits for something to do, and does it. Returns whether a signal has come. */
static bool serve(struct session *session)
{
	enum { SIGNALS, ARRIVALS, STREAMS };
	size_t count = STREAMS + session->stream_count, i = STREAMS, most = 0;
	struct pollfd *fds = allocate_array(count, sizeof(*fds));
	struct stream **link = &session->streams;
	bool signaled;

	fds[SIGNALS] = (struct pollfd){ session->command.signals, POLLIN, 0 };
	fds[ARRIVALS] = (struct pollfd){ session->arrivals, POLLIN, 0 };
	for (struct stream *stream = *link; stream; stream = stream->next)
		fds[i++] = (struct pollfd){ stream->fd, POLLIN, 0 };
	if (TEMP_FAILURE_RETRY(poll(fds, count, -1)) < 0)
		fail(errno, "cannot wait for messages");

	for (i = STREAMS; *link; i++) {
		size_t got =
			fds[i].revents ? read_stream(*link, &session->log) : 0;

		most = got > most ? got : most;
		if (fds[i].revents && !got)
			remove_stream(session, link);
		else
			link = &(*link)->next;
	}
	fflush(session->log.out.stream);

	if (fds[ARRIVALS].revents)
		trace_arrival(session);
	else if (most && most < KOBJC_MIN_TRACE_BUFFER / 2)
		usleep(BATCH_US);
	signaled = fds[SIGNALS].revents;
	free(fds);
	return signaled;
}

/* Stop every trace before draining any, so that all get their speed back at once. */
static void stop_streams(struct session *session)
{
	for (struct stream *at = session->streams; at; at = at->next)
		if (ioctl(at->fd, KOBJC_IOC_STOP_TRACE))
			fail(errno, "cannot stop the trace");
	while (session->streams)
		if (!read_stream(session->streams, &session->log))
			remove_stream(session, &session->streams);
}

/* Keeps no file descriptor of the runtime: it would outlast the process. */
static void attach(struct session *session, pid_t pid)
{
	struct tree tree;

	read_tree(pid, &tree);
	check_patterns(&session->options->filter, pid, &tree);
	if (!add_stream(session, pid, tree.runtime)) {
		if (errno == EBUSY)
			fail(0, "process %d is already being traced", pid);
		fail(errno, "cannot trace process %d", pid);
	}
	free_tree(&tree);
}

static json_t *trace_process(struct session *session, pid_t pid)
{
	struct log *log = &session->log;

	attach(session, pid);
	catch_signals(&session->command);
	remark(log, "tracing process %d", pid);

	while (session->streams && !log_is_full(log))
		if (serve(session) &&
		    handle_signal(&session->command) != SIGCHLD)
			break;
	if (!session->streams && !json_array_size(log->deaths))
		remark(log, "process %d has exited, or called exec", pid);
	stop_streams(session);
	finish_command(&session->command);
	return json_pack("{si si sn sn}", "version", DOCUMENT_VERSION, "pid",
			 pid, "command", "status");
}

/* A command has no methods yet when its trace begins, so this comes at the end. */
static void check_selectors(struct log *log, const struct filter *filter)
{
	for (size_t i = 0; i < filter->count && !log_is_full(log); i++) {
		const struct pattern *pattern = &filter->patterns[i];

		if (pattern->kind == SELECTOR_PATTERN && !pattern->excludes &&
		    !log_has_selector(log, pattern))
			remark(log, "no message had the selector '%s'",
			       escape(unescape(pattern->text)));
	}
}

static json_t *trace_launch(struct session *session)
{
	struct command *command = &session->command;

	require_module();
	session->arrivals = expect_arrivals();
	start_command(session->options, command);

	while (command->pid && !log_is_full(&session->log))
		if (serve(session))
			handle_signal(command);
	close(session->arrivals);
	stop_streams(session);
	fflush(session->log.out.stream);
	if (session->processes)
		check_selectors(&session->log, &session->options->filter);
	else
		remark(&session->log, "no process of the command used kobjc");
	return json_pack("{si sn so si}", "version", DOCUMENT_VERSION, "pid",
			 "command", describe_command(session->options),
			 "status", finish_command(command));
}

int run_trace(const struct options *options)
{
	struct session session = { .options = options, .arrivals = -1 };
	json_t *document;
	pid_t pid = 0;

	if (options->buffer_kib > KOBJC_MAX_TRACE_BUFFER / KIB)
		usage_error("trace takes a --buffer-size of at most %d",
			    KOBJC_MAX_TRACE_BUFFER / KIB);
	if (!options->runs_command)
		pid = parse_process(options->operands[0]);

	open_log(options, &session.log);
	document = pid ? trace_process(&session, pid) : trace_launch(&session);
	close_log(&session.log, document, session.command.terminated);
	return session.command.status;
}
