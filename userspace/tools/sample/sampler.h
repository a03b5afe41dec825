/* SPDX-License-Identifier: MIT */
/* Takes samples of the threads of one process. */
#ifndef KOBJC_TOOLS_SAMPLER_H
#define KOBJC_TOOLS_SAMPLER_H

#include "calls.h"

struct sampler;

/* One look at every thread, which stands for the time since the last. */
struct tick {
	long long now_ns;
	long long length_ns;
	/* Sleeping threads count too. */
	bool idle;
};

struct sampler *open_sampler(pid_t pid, bool is_command,
			     struct recording *recording);
pid_t sampled_pid(const struct sampler *sampler);
/* Takes over the file descriptor, which will name the process's methods. */
void set_runtime(struct sampler *sampler, int runtime);
/* A process loses its runtime when it calls exec. */
bool has_lost_runtime(const struct sampler *sampler);

/* Interrupts the threads that are running. Returns false if the process has gone. */
bool start_samples(struct sampler *sampler, const struct tick *tick);
/* Samples and releases those that have stopped. Returns whether any has yet to. */
bool finish_samples(struct sampler *sampler);

/* Gives the binaries the names of the methods. */
void close_sampler(struct sampler *sampler);

#endif /* KOBJC_TOOLS_SAMPLER_H */
