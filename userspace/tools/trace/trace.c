// SPDX-License-Identifier: MIT
/* kobjc trace. However this process ends, its files close and the trace stops. */

#include <errno.h>
#include <error.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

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

/* The trace of one process. */
struct stream {
	struct stream *next;
	int fd;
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
	int signals;
	/* -1 without a command. */
	int arrivals;
};

/* Rounds --buffer-size up to a size that the kernel accepts. */
static uint32_t buffer_size(const struct options *options)
{
	uint32_t size = KOBJC_MIN_TRACE_BUFFER;

	while (size < options->buffer_kib * KIB)
		size *= 2;
	return size;
}

/* Returns false, with errno, if the kernel refuses. */
static bool add_stream(struct session *session, int runtime)
{
	const struct options *options = session->options;
	struct kobjc_trace request = {
		.header.size = sizeof(request),
		.class_name = (uintptr_t)options->class_name,
		.selector_name = (uintptr_t)options->selector_name,
		.buffer_size = buffer_size(options),
	};
	int fd = ioctl(runtime, KOBJC_IOC_TRACE, &request);
	struct stream **end = &session->streams;

	if (fd < 0 && errno == E2BIG &&
	    request.header.limit == KOBJC_LIMIT_NAME)
		fail(0, "a name has at most %llu bytes",
		     request.header.culprit);
	if (fd < 0)
		return false;

	while (*end)
		end = &(*end)->next;
	*end = allocate(sizeof(**end));
	(*end)->fd = fd;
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
		log_record(log, record);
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
	if (!add_stream(session, arrival.runtime))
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

	fds[SIGNALS] = (struct pollfd){ session->signals, POLLIN, 0 };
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
	if (fflush(session->log.out))
		fail(errno, "cannot write %s",
		     session->options->output ?: "standard output");

	if (fds[ARRIVALS].revents)
		trace_arrival(session);
	else if (most && most < KOBJC_MIN_TRACE_BUFFER / 2)
		usleep(BATCH_US);
	signaled = fds[SIGNALS].revents;
	free(fds);
	return signaled;
}

/* Stop every trace before draining any, since writing the output may block. */
static void stop_streams(struct session *session)
{
	for (struct stream *at = session->streams; at; at = at->next)
		if (ioctl(at->fd, KOBJC_IOC_STOP_TRACE))
			fail(errno, "cannot stop the trace");
	while (session->streams)
		if (!read_stream(session->streams, &session->log))
			remove_stream(session, &session->streams);
}

static bool has_class(const struct tree *tree, const char *name)
{
	for (size_t i = 0; i < tree->count; i++)
		if (!strcmp(record_text(tree->nodes[i].record), name))
			return true;
	return false;
}

/* Keeps no file descriptor of the runtime: it would outlast the process. */
static void attach(struct session *session, pid_t pid)
{
	const char *name = session->options->class_name;
	struct tree tree;

	read_tree(pid, &tree);
	if (!add_stream(session, tree.runtime)) {
		if (errno == EBUSY)
			fail(0, "process %d is already being traced", pid);
		fail(errno, "cannot trace process %d", pid);
	}
	if (name && !has_class(&tree, name))
		error(0, 0, "process %d has no class '%s' so far", pid,
		      escape(name));
	free_tree(&tree);
}

static bool got_stop_signal(int signals)
{
	struct signalfd_siginfo info;

	return read(signals, &info, sizeof(info)) < 0 ||
	       info.ssi_signo != SIGCHLD;
}

static json_t *trace_process(struct session *session, pid_t pid)
{
	struct command none = {};

	attach(session, pid);
	catch_signals(&none);
	session->signals = none.signals;
	error(0, 0, "tracing process %d", pid);

	while (session->streams && !log_is_full(&session->log))
		if (serve(session) && got_stop_signal(session->signals))
			break;
	if (!session->streams)
		error(0, 0, "process %d has exited, or called exec", pid);
	stop_streams(session);
	return json_pack("{si si sn sn}", "version", DOCUMENT_VERSION, "pid",
			 pid, "command", "status");
}

static json_t *trace_launch(struct session *session)
{
	struct command command;

	require_module();
	session->arrivals = expect_arrivals();
	start_command(session->options, &command);
	session->signals = command.signals;

	while (command.pid && !log_is_full(&session->log))
		if (serve(session))
			handle_signal(&command);
	close(session->arrivals);
	stop_streams(session);
	if (!session->processes)
		error(0, 0, "no process of the command used kobjc");
	return json_pack("{si sn so si}", "version", DOCUMENT_VERSION, "pid",
			 "command", describe_command(session->options),
			 "status", finish_command(&command));
}

int run_trace(const struct options *options)
{
	struct session session = { .options = options, .arrivals = -1 };
	json_t *document;
	pid_t pid = 0;
	int status;

	if (options->buffer_kib > KOBJC_MAX_TRACE_BUFFER / KIB)
		usage_error("trace takes a --buffer-size of at most %d",
			    KOBJC_MAX_TRACE_BUFFER / KIB);
	if (!options->runs_command)
		pid = parse_process(options->operands[0]);

	open_log(options, &session.log);
	document = pid ? trace_process(&session, pid) : trace_launch(&session);
	status = (int)number_at(document, "status");
	close_log(&session.log, document);
	return status;
}
