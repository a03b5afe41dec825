// SPDX-License-Identifier: MIT
/* kobjc sample */

#include <errno.h>
#include <error.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "report.h"
#include "sample.h"
#include "sampler.h"
#include "target/arrivals.h"
#include "target/command.h"
#include "target/process.h"
#include "target/threads.h"

#define DEFAULT_SECONDS 10
#define MIN_INTERVAL_NS 1000000
/*
 * On one CPU the program loses all the time that we work, and on a busy machine the
 * time that we take to wake. So without --rate, the interval is this many times what
 * a tick has lately cost.
 */
#define INTERVAL_PER_COST 40
/* A thread that takes longer to stop was itself waiting for a CPU. */
#define MAX_WAKE_NS 4000000
/* The average cost follows about this many ticks. */
#define COST_MEMORY 32

struct session {
	const struct options *options;
	struct recording recording;
	struct sampler **samplers;
	size_t sampler_count;
	/* Without a COMMAND, only its signals are used. */
	struct command command;
	/* -1 without a COMMAND. */
	int arrivals;
	bool has_seen_runtime;
	bool stopping;
	long long start_ns;
	/* Since the start. */
	long long last_tick_ns;
	/* The time that we have been awake since the last tick, and its average. */
	long long cost_ns;
	long long mean_cost_ns;
};

static long long elapsed_ns(const struct session *session)
{
	return monotonic_ns() - session->start_ns;
}

static struct sampler *sampler_for(struct session *session, pid_t pid)
{
	struct sampler *sampler;

	for (size_t i = 0; i < session->sampler_count; i++)
		if (sampled_pid(session->samplers[i]) == pid)
			return session->samplers[i];

	sampler = open_sampler(pid, pid == session->command.pid,
			       &session->recording);
	session->samplers =
		reallocate(session->samplers,
			   (session->sampler_count + 1) * sizeof(sampler));
	session->samplers[session->sampler_count++] = sampler;
	return sampler;
}

static void sample_arrival(struct session *session)
{
	struct arrival arrival;

	if (!take_arrival(session->arrivals, &arrival))
		return;
	set_runtime(sampler_for(session, arrival.pid), arrival.runtime);
	session->has_seen_runtime = true;
	resume_arrival(&arrival);
}

static void tick(struct session *session)
{
	long long now = elapsed_ns(session);
	const struct tick tick = { now, now - session->last_tick_ns,
				   session->options->idle };

	session->last_tick_ns = now;
	session->mean_cost_ns +=
		(session->cost_ns - session->mean_cost_ns) / COST_MEMORY;
	session->cost_ns = 0;

	for (size_t i = session->sampler_count; i--;) {
		struct sampler *sampler = session->samplers[i];

		if (start_samples(sampler, &tick) || finish_samples(sampler))
			continue;
		close_sampler(sampler);
		session->samplers[i] =
			session->samplers[--session->sampler_count];
	}
}

/* Returns whether a thread has yet to stop. */
static bool finish_all_samples(struct session *session)
{
	bool pending = false;

	for (size_t i = 0; i < session->sampler_count; i++)
		pending |= finish_samples(session->samplers[i]);
	return pending;
}

static long long next_tick_ns(const struct session *session)
{
	long long interval = session->mean_cost_ns * INTERVAL_PER_COST;

	if (interval < MIN_INTERVAL_NS)
		interval = MIN_INTERVAL_NS;
	if (session->options->rate)
		interval = NS_PER_S / session->options->rate;
	return session->last_tick_ns + interval;
}

/* Sleeps until there is something to do, or until @deadline_ns, and does it. */
static void serve(struct session *session, long long deadline_ns)
{
	struct pollfd fds[] = { { session->command.signals, POLLIN, 0 },
				{ session->arrivals, POLLIN, 0 } };
	long long next = next_tick_ns(session), woken;
	long long now = elapsed_ns(session);
	long long sleep = (next < deadline_ns ? next : deadline_ns) - now;
	struct timespec timeout = { sleep / NS_PER_S, sleep % NS_PER_S };

	ppoll(fds, 2, sleep > 0 ? &timeout : &(struct timespec){}, NULL);
	woken = elapsed_ns(session);
	if (session->recording.is_holding_up)
		session->cost_ns += woken - now < MAX_WAKE_NS ? woken - now :
								MAX_WAKE_NS;
	session->recording.is_holding_up = false;
	if (fds[0].revents) {
		if (handle_signal(&session->command) != SIGCHLD &&
		    !session->options->runs_command)
			session->stopping = true;
		finish_all_samples(session);
	}
	if (fds[1].revents)
		sample_arrival(session);
	if (woken >= next)
		tick(session);
	session->cost_ns +=
		elapsed_ns(session) - woken - session->recording.yielded_ns;
	session->recording.yielded_ns = 0;
}

static bool is_over(const struct session *session)
{
	if (session->options->runs_command)
		return !session->command.pid;
	return session->stopping || !session->sampler_count ||
	       has_lost_runtime(session->samplers[0]);
}

static void record(struct session *session, long long deadline_ns)
{
	session->start_ns = monotonic_ns();
	while (!is_over(session) && elapsed_ns(session) < deadline_ns)
		serve(session, deadline_ns);
	session->recording.duration_ns = elapsed_ns(session);

	if (session->arrivals >= 0)
		close(session->arrivals);
	/* A thread that stopped after this would stay stopped for as long as we live. */
	while (finish_all_samples(session) &&
	       handle_signal(&session->command) == SIGCHLD)
		continue;
	while (session->sampler_count)
		close_sampler(session->samplers[--session->sampler_count]);
	free(session->samplers);
	merge_calls(&session->recording);
}

static json_t *sample_process(struct session *session)
{
	pid_t pid = parse_process(session->options->operands[0]);
	long long limit = session->options->duration_ns ?:
				  DEFAULT_SECONDS * NS_PER_S;
	int runtime = open_runtime(pid);

	if (status_number(pid, "TracerPid"))
		cannot_stop(pid, EPERM);
	set_runtime(sampler_for(session, pid), runtime);
	catch_signals(&session->command);
	error(0, 0, "sampling process %d for %g s", pid,
	      (double)limit / NS_PER_S);
	record(session, limit);
	return json_pack("{si sn}", "pid", pid, "command");
}

static json_t *sample_command(struct session *session)
{
	require_module();
	session->arrivals = expect_arrivals();
	start_command(session->options, &session->command);
	/* Loading its libraries is part of a launch, and comes before any runtime. */
	sampler_for(session, session->command.pid);
	record(session, session->options->duration_ns ?: INT64_MAX);
	if (!session->has_seen_runtime)
		error(0, 0, "no process of the command used kobjc");
	return json_pack("{sn so}", "pid", "command",
			 describe_command(session->options));
}

int run_sample(const struct options *options)
{
	struct session session = { .options = options, .arrivals = -1 };
	/* First, so that a wrong path does not cost the whole run. */
	FILE *out = options->output ? open_output(options->output) : stdout;
	FILE *events = options->trace ? open_output(options->trace) : NULL;
	json_t *document = json_pack("{si sb}", "version", DOCUMENT_VERSION,
				     "idle", options->idle);

	session.recording.root = allocate(sizeof(struct call));
	json_object_update_new(document, options->runs_command ?
						 sample_command(&session) :
						 sample_process(&session));
	/* From here on a signal may end us, unless the command is to get it. */
	if (!session.command.pid)
		finish_command(&session.command);

	if (events) {
		print_trace_events(events, &session.recording);
		close_output(events, options->trace);
	}
	describe_recording(&session.recording, document);
	if (options->folded)
		print_folded(out, &session.recording);
	else
		(options->json ? print_json : print_recording)(out, document);
	close_output(out, options->output ?: "standard output");
	json_decref(document);
	return session.command.pid ? finish_command(&session.command) :
				     session.command.status;
}
