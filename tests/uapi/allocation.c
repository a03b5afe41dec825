// SPDX-License-Identifier: MIT
/*
 * Fails each allocation of each request in turn, with /proc/self/fail-nth. That
 * counts copies to and from the process as well, so those fail in turn too.
 *
 * Every trial has a new runtime: a failure may leave selectors behind, and the
 * next attempt would not make their allocations again.
 */

#include <sched.h>
#include <sys/param.h>

#include "bulk.h"
#include "samples.h"
#include "snapshot.h"
#include "system.h"

#define SEED 6
#define FAULTS "/sys/kernel/debug/"
#define NEVER 1000000
/* The kernel clears a request's status once it has read the request. */
#define UNREAD 0xffffffff

/*
 * One at a time: a slab cache takes a page now and then, which would renumber
 * the allocations between one trial and the next.
 */
enum allocator { NO_ALLOCATOR, SLAB, PAGES };

/* What a runtime is like after the request, when nothing has failed. */
static struct snapshot expected;

static void open_to_faults(enum allocator allocator)
{
	write_number(FAULTS "failslab/ignore-gfp-wait", allocator != SLAB);
	write_number(FAULTS "fail_page_alloc/ignore-gfp-wait",
		     allocator != PAGES);
	write_number(FAULTS "fail_page_alloc/ignore-gfp-highmem", 0);
	write_number(FAULTS "fail_page_alloc/min-order", 0);
	write_number(FAULTS "failslab/verbose", 0);
	write_number(FAULTS "fail_page_alloc/verbose", 0);
	write_number(FAULTS "fail_usercopy/verbose", 0);
}

/* Counts @nth down by the request's chances to fail, and fails it at zero. */
static int send_failing(struct call call, long *nth)
{
	int fd = open("/proc/thread-self/fail-nth", O_RDWR);
	char count[32], left[32] = "";
	int length = snprintf(count, sizeof(count), "%ld", *nth);
	int result;

	call.header.status = UNREAD;
	reply = call;
	REQUIRE(write(fd, count, length) == length);
	result = send_call(call);

	/* Reading the count is one more chance, and so is clearing it. */
	if (pread(fd, left, sizeof(left) - 1, 0) < 0)
		left[0] = '1';
	while (write(fd, "0", 1) != 1)
		REQUIRE(errno == EFAULT);
	close(fd);
	*nth = strtol(left, NULL, 10);
	return result;
}

/* Of the runtime that the request has made or changed. */
static struct snapshot outcome(struct call call, int result)
{
	int own = runtime.fd;
	struct snapshot snapshot;

	runtime.fd = call.fd ?: own;
	if (result > 0 && call.command == KOBJC_IOC_CLONE)
		runtime.fd = result;
	snapshot = take_snapshot();
	runtime.fd = own;
	if (result > 0)
		close(result);
	return snapshot;
}

static void check_failure(struct call call, const struct snapshot *before)
{
	struct snapshot after;
	int result;

	/* A class that it has realized stays so, but none may have been added. */
	if (count_of("realized") == before->realized)
		CHECK_UNCHANGED(*before);
	else
		CHECK(call.command != KOBJC_IOC_MAP_IMAGES &&
		      count_of("classes") == before->classes);

	result = send_call(call);
	CHECK(result >= 0);
	after = outcome(call, result);
	CHECK_EQ(after.digest, expected.digest);
	CHECK_EQ(after.bytes, expected.bytes);
}

/* Returns what the request gave. */
static int run_trial(struct call call, long nth)
{
	struct snapshot before = take_snapshot();
	int result = send_failing(call, &nth);

	if (result >= 0) {
		/* It has done without a cache, or found memory another way. */
		CHECK_EQ(outcome(call, result).digest, expected.digest);
	} else if (result == -EFAULT && reply.header.status != UNREAD &&
		   !reply.header.culprit && call.command != KOBJC_IOC_CLONE &&
		   call.command != KOBJC_IOC_TRACE &&
		   call.command != KOBJC_IOC_OBSERVE) {
		/* The reply alone was lost. */
		CHECK_EQ(outcome(call, 0).digest, expected.digest);
	} else {
		CHECK_EQ(nth, 0);
		check_that(CHECK_HERE, result == -ENOMEM || result == -EFAULT,
			   "it gave %d", result);
		check_failure(call, &before);
	}
	return result;
}

typedef struct call make_fn(unsigned int kind);

/* Sets what is expected, and returns how many chances to fail there were. */
static long run_without_failure(make_fn *make, unsigned int kind)
{
	long left = NEVER;
	struct call call;
	int result;

	start_world();
	call = make(kind);
	result = send_failing(call, &left);
	REQUIRE(result >= 0 && left < NEVER);
	expected = outcome(call, result);
	stop_world();
	return NEVER - left;
}

/* Takes one chance from each of some equal stretches: at full scale, all. */
static void fail_in_turn(enum allocator allocator, make_fn *make,
			 unsigned int kind)
{
	long chances, trials, out_of_memory = 0;
	struct call call = { 0 };

	srand48(SEED + kind);
	open_to_faults(allocator);
	chances = run_without_failure(make, kind);
	trials = MIN(scaled(chances), chances);
	for (long i = 0; i < trials; i++) {
		long nth = 1 + (i * chances + lrand48() % chances) / trials;
		int failures = check_state.failures;

		start_world();
		call = make(kind);
		out_of_memory += run_trial(call, nth) == -ENOMEM;
		stop_world();
		if (check_state.failures != failures)
			printf("# that was failure %ld\n", nth);
	}
	open_to_faults(NO_ALLOCATOR);
	printf("# %s: %ld of %ld failures tried, %ld gave ENOMEM\n", call.name,
	       trials, chances, out_of_memory);
}

/* Of the sample, that is: the world has room for one more selector. */
static bool allocates(unsigned long command)
{
	switch (command) {
	case KOBJC_IOC_EXTEND:
	case KOBJC_IOC_ADOPT:
	case KOBJC_IOC_UNMAP_IMAGE:
	case KOBJC_IOC_GET_SELECTOR:
	case KOBJC_IOC_SLIDE:
	case KOBJC_IOC_WAIT:
	case KOBJC_IOC_FLUSH:
	case KOBJC_IOC_REGISTER_PAIR:
	case KOBJC_IOC_DISPOSE_PAIR:
	case KOBJC_IOC_METHOD_IMP:
	case KOBJC_IOC_NOTICE:
		return false;
	default:
		return true;
	}
}

static int send_without_memory(struct call call)
{
	int fd = open("/proc/thread-self/make-it-fail", O_WRONLY);
	int result;

	REQUIRE(write(fd, "1", 1) == 1);
	result = send_call(call);
	REQUIRE(write(fd, "0", 1) == 1);
	close(fd);
	return result;
}

/* One failure is not enough for kvmalloc(), which has a second way. */
TEST(every_command_with_no_memory_at_all)
{
	open_to_faults(SLAB);
	write_number(FAULTS "failslab/task-filter", 1);
	write_number(FAULTS "failslab/times", -1);
	write_number(FAULTS "failslab/probability", 100);
	for (unsigned int number = 1; number <= LAST_COMMAND; number++) {
		struct call call;
		int result;

		start_world();
		call = sample(number);
		result = send_without_memory(call);
		check_that(CHECK_HERE,
			   result == (allocates(call.command) ? -ENOMEM : 0),
			   "%s gave %d", call.name, result);
		stop_world();
	}
	write_number(FAULTS "failslab/probability", 0);
	open_to_faults(NO_ALLOCATOR);
}

TEST(every_command)
{
	for (unsigned int number = 1; number <= LAST_COMMAND; number++)
		fail_in_turn(SLAB, sample, number);
}

/* Each half needs a table, which a lookup can do without. */
static struct call lookup_with_offers(unsigned int unused)
{
	return lookup_call(LEAF, "value", KOBJC_LOOKUP_INITIALIZE);
}

TEST(lookup_that_prepares_tables)
{
	fail_in_turn(SLAB, lookup_with_offers, 0);
}

static struct call sample_when_shared(unsigned int number)
{
	struct call call = sample(number);
	__u64 cookie;

	clone_descriptor(&cookie);
	REQUIRE(count_of("sharers") == 2);
	return call;
}

/* One of each way to a copy: through a name, through a lookup, and at once. */
TEST(commands_that_copy_a_shared_runtime)
{
	fail_in_turn(SLAB, sample_when_shared, _IOC_NR(KOBJC_IOC_GET_SELECTOR));
	fail_in_turn(SLAB, sample_when_shared, _IOC_NR(KOBJC_IOC_LOOKUP));
	fail_in_turn(SLAB, sample_when_shared, _IOC_NR(KOBJC_IOC_METHOD_IMP));
}

TEST(pages_of_a_new_arena)
{
	fail_in_turn(PAGES, sample, _IOC_NR(KOBJC_IOC_CREATE));
	fail_in_turn(PAGES, sample_when_shared, _IOC_NR(KOBJC_IOC_FLUSH));
}

/* Fails every allocation that may not sleep, until it is called with false. */
static void fail_atomic_allocations(bool on)
{
	open_to_faults(NO_ALLOCATOR);
	write_number(FAULTS "failslab/task-filter", 1);
	write_number(FAULTS "failslab/times", -1);
	write_number(FAULTS "failslab/probability", on ? 100 : 0);
}

/* A hash table's worker cannot keep up where it has no CPU to run on. */
TEST(burst_of_insertions_needs_no_atomic_allocation)
{
	const struct sched_param urgent = { .sched_priority = 1 },
				 usual = { 0 };
	__u64 cookie;

	start_world();
	fail_atomic_allocations(true);
	REQUIRE(!sched_setscheduler(0, SCHED_FIFO, &urgent));
	CHECK_EQ(send_without_memory(selectors_call(0, 500)), 0);
	CHECK_EQ(send_without_memory(siblings_call(0, 500, ROOT)), 0);
	clone_descriptor(&cookie);
	CHECK_EQ(send_without_memory(CALL(FLUSH, subject)), 0);
	REQUIRE(!sched_setscheduler(0, SCHED_OTHER, &usual));
	fail_atomic_allocations(false);
	stop_world();
}

static struct call clone_busy_runtime(unsigned int unused)
{
	check_world();
	CHECK_ERROR(sample(_IOC_NR(KOBJC_IOC_ADD_METHOD)), 0);
	CHECK_ERROR(sample(_IOC_NR(KOBJC_IOC_DUPLICATE)), 0);
	CHECK_ERROR(plugin_call(), 0);
	CHECK_ERROR(CALL(LOAD, load, .image = APP_IMAGE), 0);
	CHECK_ERROR(CALL(LOAD, load, .image = PLUGIN_IMAGE), 0);
	CHECK_ERROR(lookup_call(SLOW, "value", KOBJC_LOOKUP_INITIALIZE), 0);
	return CALL(CLONE, clone);
}

TEST(clone_with_caches_additions_and_running_calls)
{
	fail_in_turn(SLAB, clone_busy_runtime, 0);
}

static size_t name_length;

/* Returns the request that comes after @count such selectors. */
static struct call add_selector(unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		selector(long_name(name_length, i));
	return CALL(GET_SELECTOR, get_selector,
		    .name = ADDRESS(long_name(name_length, count)));
}

/* Returns how many selectors come before one that takes @growth bytes. */
static unsigned int selectors_until(long growth)
{
	unsigned int count = 0;
	long bytes;

	start_world();
	do {
		bytes = count_of("kernel-bytes");
		selector(long_name(name_length, count++));
	} while (count_of("kernel-bytes") < bytes + growth);
	stop_world();
	return count - 1;
}

TEST(selector_that_grows_the_table)
{
	name_length = 15;
	fail_in_turn(SLAB, add_selector, selectors_until(1));
}

TEST(selector_that_grows_the_arena)
{
	unsigned int count;

	name_length = 4096;
	count = selectors_until(KOBJC_ARENA_GRANULE);
	fail_in_turn(SLAB, add_selector, count);
	fail_in_turn(PAGES, add_selector, count);
}

static struct call register_taken_name(unsigned int unused)
{
	CHECK_ERROR(pair_call(FRESH, ROOT, "Building"), 0);
	CHECK_ERROR(sample(_IOC_NR(KOBJC_IOC_REGISTER_PAIR)), 0);
	return CALL(REGISTER_PAIR, register_pair, .cls = FRESH,
		    .instance_size = 8);
}

TEST(registration_that_leaves_a_notice)
{
	fail_in_turn(SLAB, register_taken_name, 0);
}
