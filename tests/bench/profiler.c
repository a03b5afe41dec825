// SPDX-License-Identifier: MIT
/*
 * Preloaded into a program, finds where its time goes. A timer interrupts it,
 * and at exit this prints the nanoseconds spent outside system calls, those of
 * them spent in libobjc.so.4, and on kobjc the kernel entries.
 */
#include "sample.h"

#include <dlfcn.h>
#include <time.h>
#include <ucontext.h>

#define PERIOD_NANOSECONDS 499000
#define PAGE 4096

static struct dl_find_object runtime;
static long user_samples, runtime_samples;
static timer_t timer;

static bool is_system_call(const unsigned char *code)
{
	return code[0] == 0x0f && code[1] == 0x05;
}

/* A signal that comes during a call is handled after it, or before its restart. */
static void take_sample(int signal, siginfo_t *info, void *context)
{
	const unsigned char *next =
		(void *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
	unsigned long offset = (unsigned long)next % PAGE;

	if ((offset >= 2 && is_system_call(next - 2)) ||
	    (offset < PAGE - 1 && is_system_call(next)))
		return;
	user_samples++;
	runtime_samples += (void *)next >= runtime.dlfo_map_start &&
			   (void *)next < runtime.dlfo_map_end;
}

__attribute__((constructor)) static void start_sampling(void)
{
	const struct sigaction action = { .sa_sigaction = take_sample,
					  .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL,
				  .sigev_signo = SIGPROF };
	const struct itimerspec period = { { 0, PERIOD_NANOSECONDS },
					   { 0, PERIOD_NANOSECONDS } };

	REQUIRE(!_dl_find_object(dlsym(RTLD_DEFAULT, "objc_get_class"),
				 &runtime));
	REQUIRE(!sigaction(SIGPROF, &action, NULL));
	REQUIRE(!timer_create(CLOCK_MONOTONIC, &event, &timer));
	REQUIRE(!timer_settime(timer, 0, &period, NULL));
}

__attribute__((destructor)) static void print_samples(void)
{
	REQUIRE(!timer_delete(timer));
	dprintf(FIGURES_FD, "user %ld\nruntime %ld\n",
		user_samples * PERIOD_NANOSECONDS,
		runtime_samples * PERIOD_NANOSECONDS);
	if (runtime_descriptor() >= 0)
		dprintf(FIGURES_FD, "entries %ld\n", kernel_entries());
}
