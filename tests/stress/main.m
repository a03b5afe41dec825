// SPDX-License-Identifier: MIT
/*
 * stress [SECONDS [SEED]]: runs all races at once, and prints TAP. However short
 * the time, it goes on until each race has had a few changes among its sends.
 */
#include <err.h>
#include <sched.h>
#include <time.h>

#include "stress.h"

#define SENDERS 2
#define BURST 200
#define MIN_CHANGES 6
#define STALL_SECONDS 240
#define REPORT_SECONDS 60

struct race *const races[] = {
	&exchange_race, &replace_race,	  &lifetime_race,
	&plugin_race,	&initialize_race, &fork_race,
	&share_race,	&count_race,	  NULL,
};

#define RACES (ARRAY_SIZE(races) - 1)

static struct worker {
	pthread_t thread;
	void (*work)(struct race *race);
	struct race *race;
} workers[2 * RACES + SENDERS];

static unsigned long seed = 1;
static atomic_bool stopped;
static struct race *_Atomic latest_changed = &exchange_race;

void fail(const struct race *race, const char *format, ...)
{
	char text[256];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	/* In a child, the stream's lock may be another thread's. */
	dprintf(STDOUT_FILENO, "not ok %s: %s\n", race->name, text);
	_exit(1);
}

static void observe(struct race *race, int times)
{
	long overlaps = 0;

	for (int i = 0; i < times; i++) {
		long start = race->epoch;

		race->observe();
		overlaps += start % 2 || race->epoch != start;
	}
	race->overlaps += overlaps;
	race->observations += times;
}

static void keep_changing(struct race *race)
{
	for (long number = 1; !stopped; number++) {
		latest_changed = race;
		race->epoch++;
		race->change(number);
		race->epoch++;
		/* What has returned has to be seen at once. */
		observe(race, 4);
		usleep(below(1000 * race->max_rest + 1));
	}
}

static void keep_sending(struct race *unused)
{
	while (!stopped) {
		observe(below(2) ? latest_changed : races[below(RACES)], BURST);
		sched_yield();
	}
}

static void keep_dozing(struct race *race)
{
	doze_in_sends(race);
	while (!stopped)
		observe(race, 1);
}

static void *run_worker(void *argument)
{
	struct worker *worker = argument;

	seed_thread(seed * ARRAY_SIZE(workers) + (worker - workers));
	worker->work(worker->race);
	return NULL;
}

static void start(void (*work)(struct race *race), struct race *race)
{
	static struct worker *worker = workers;

	worker->work = work;
	worker->race = race;
	REQUIRE(!pthread_create(&worker->thread, NULL, run_worker, worker));
	worker++;
}

static long seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

static bool has_done_enough(void)
{
	for (size_t i = 0; i < RACES; i++)
		if (races[i]->epoch < 2 * MIN_CHANGES || !races[i]->overlaps)
			return false;
	return wakings();
}

static void check_progress(long now)
{
	static long epochs[RACES], moved[RACES];

	for (size_t i = 0; i < RACES; i++) {
		if (epochs[i] != races[i]->epoch)
			moved[i] = now;
		else if (now - moved[i] > STALL_SECONDS)
			fail(races[i], "no change for %d s", STALL_SECONDS);
		epochs[i] = races[i]->epoch;
	}
}

static void watch(long seconds)
{
	long began = seconds_now(), reported = 0;

	for (long now = 0; now < seconds || !has_done_enough();
	     now = seconds_now() - began) {
		check_progress(now);
		if (now >= reported + REPORT_SECONDS) {
			reported = now;
			printf("# %ld s\n", now);
		}
		usleep(100000);
	}
}

static unsigned long parse_number(const char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (*end || !*text || number < 0)
		errx(2, "'%s' is not a number", text);
	return number;
}

int main(int argc, char **argv)
{
	long seconds = argc > 1 ? parse_number(argv[1]) : 3;

	if (argc > 3)
		errx(2, "usage: stress [SECONDS [SEED]]");
	if (argc > 2)
		seed = parse_number(argv[2]);
	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("# seed %lu\n", seed);
	seed_thread(seed);
	survive_unknown_messages();
	for (size_t i = 0; i < RACES; i++)
		races[i]->set_up();

	for (size_t i = 0; i < RACES; i++) {
		start(keep_changing, races[i]);
		start(keep_dozing, races[i]);
	}
	for (int i = 0; i < SENDERS; i++)
		start(keep_sending, NULL);
	watch(seconds);

	/* A sender that is stuck never comes back. */
	alarm(STALL_SECONDS);
	stopped = true;
	for (size_t i = 0; i < ARRAY_SIZE(workers); i++)
		REQUIRE(!pthread_join(workers[i].thread, NULL));

	for (size_t i = 0; i < RACES; i++)
		printf("ok %zu %s: %ld changes, %ld checks, %ld during a change\n",
		       i + 1, races[i]->name, races[i]->epoch / 2,
		       races[i]->observations, races[i]->overlaps);
	printf("# %ld sends slept through a change\n1..%zu\n", wakings(),
	       RACES);
	return 0;
}
