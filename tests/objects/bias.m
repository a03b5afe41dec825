// SPDX-License-Identifier: MIT
/* Another thread comes to an object while the thread that made it is counting. */
#include <stdatomic.h>
#include <ucontext.h>

#include "probe.h"

#define ROUNDS 30
#define COUNTS 5000
/* More than a slab of the largest cells holds. */
#define FILLERS 130

@interface Large : Probe {
	char bytes[470];
}
@end

@implementation Large
@end

static id fillers[FILLERS];

/* The result is in a slab that no other thread has seen. */
static id new_private_object(void)
{
	for (int i = 0; i < FILLERS; i++)
		fillers[i] = [Large new];
	return [Large new];
}

static void free_fillers(void)
{
	for (int i = 0; i < FILLERS; i++)
		[fillers[i] release];
}

static id subject;
static atomic_bool is_done;

static void retain_often(void)
{
	for (int i = 0; i < COUNTS; i++)
		objc_retain(subject);
	is_done = true;
}

TEST(no_count_is_lost)
{
	for (int round = 0; round < ROUNDS; round++) {
		pthread_t thread;

		subject = new_private_object();
		is_done = false;
		thread = start_thread(retain_often);
		while (!is_done)
			objc_release(objc_retain(subject));
		join_thread(thread);
		REQUIRE([subject retainCount] == COUNTS + 1);
		for (int i = 0; i <= COUNTS; i++)
			objc_release(subject);
		free_fillers();
	}
	CHECK_EQ(live_probes, 0);
}

#ifdef __x86_64__

#define TRAP_FLAG 0x100
/* Far more instructions than a weak load takes to get its reference. */
#define MAX_STEPS 1000

static id weak;
static volatile int steps_left;

static void release_on_request(void)
{
	pause_here();
	objc_release(subject);
	is_done = true;
}

/* The other thread may have to wait for this one, so this gives up after a while. */
static void take_step(int number, siginfo_t *info, void *context)
{
	if (--steps_left)
		return;
	((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
	sem_post(&released);
	for (int i = 0; i < 10 && !is_done; i++)
		usleep(1000);
}

__attribute__((naked)) static id step_into(id *location, id (*function)(id *))
{
	__asm__("pushfq; orl $0x100, (%rsp); popfq; jmp *%rsi");
}

TEST(a_weak_load_may_sleep_at_any_instruction_while_the_object_goes)
{
	const struct sigaction action = { .sa_sigaction = take_step,
					  .sa_flags = SA_SIGINFO };
	int alive = 0, steps = 1;

	if (!strcmp(getenv("KOBJC_TEST_GROUP") ?: "", "uml")) {
		skip("User-Mode Linux keeps single-stepping in the handler");
		return;
	}
	sigaction(SIGTRAP, &action, NULL);
	for (; alive < 3 && steps <= MAX_STEPS; steps++) {
		pthread_t thread = start_paused(release_on_request);
		Probe *loaded;

		subject = new_private_object();
		objc_initWeak(&weak, subject);
		objc_release(objc_loadWeakRetained(&weak));
		is_done = false;
		steps_left = steps;
		loaded = step_into(&weak, objc_loadWeakRetained);
		while (steps_left)
			continue;
		join_thread(thread);
		CHECK(!loaded || loaded->state == PROBE_ALIVE);
		alive += !!loaded;
		[loaded release];
		CHECK_EQ(weak, nil);
		free_fillers();
	}
	CHECK(alive && steps > 20);
	CHECK_EQ(live_probes, 0);
}

#endif /* __x86_64__ */

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
