// SPDX-License-Identifier: MIT
/* A runtime's memory is charged to the cgroup of the process that asks for it. */

#include "bulk.h"
#include "snapshot.h"
#include "system.h"
#include "world.h"

/* The kernel charges each CPU in batches, and adds up its counts lazily. */
#define SLACK (1 * (long)MIB)
#define GROWTH (4 * (long)MIB)
#define LIMIT (8 * (long)MIB)

static long charged(void)
{
	return read_number(CGROUP "/memory.stat", "\nkernel ");
}

/* Repeats @grow until it has taken several times the slack. */
static void check_charged(void (*grow)(long turn))
{
	long bytes = count_of("kernel-bytes"), before = charged();

	for (long turn = 0; count_of("kernel-bytes") < bytes + GROWTH; turn++)
		grow(turn);
	CHECK(charged() - before > GROWTH - SLACK);
}

static void add_classes(long turn)
{
	REQUIRE(!send_call(siblings_call(1000 * turn, 1000, ROOT)));
}

static void add_names(long turn)
{
	for (int i = 0; i < 16; i++)
		selector(long_name(4000, 16 * turn + i));
}

static void grow_in_every_way(void)
{
	long before;

	join_cgroup();
	start_runtime(open_device(), LARGE_ARENA);
	fill_world();
	check_charged(add_classes);
	check_charged(add_names);

	before = charged();
	CHECK(SEND(CLONE, clone) > 0);
	CHECK(charged() - before < SLACK);
	selector("change");
	CHECK(charged() - before > count_of("kernel-bytes") - SLACK);
}

TEST(records_arena_and_copies_are_charged)
{
	create_cgroup();
	CHECK_EQ(reap(spawn(grow_in_every_way)), 0);
	remove_cgroup();
}

static struct call adoption;

static void adopt_in_cgroup(void)
{
	long before;

	join_cgroup();
	adopt_runtime(adoption.fd, adoption.header.cookie);
	before = charged();
	selector("change");
	CHECK(charged() - before > count_of("kernel-bytes") - SLACK);
}

TEST(child_pays_for_its_own_copy)
{
	int fd;

	create_cgroup();
	start_runtime(open_device(), LARGE_ARENA);
	for (long turn = 0; count_of("kernel-bytes") < GROWTH; turn++)
		add_names(turn);
	fd = SEND(CLONE, clone);
	adoption = adopt_call(fd, reply.clone.cookie);
	CHECK_EQ(reap(spawn(adopt_in_cgroup)), 0);
	close(fd);
	stop_runtime();
	remove_cgroup();
}

static void trace_in_cgroup(void)
{
	long before;

	runtime.fd = open_observer(getppid());
	join_cgroup();
	before = charged();
	CHECK(SEND(TRACE, trace, .buffer_size = GROWTH) > 0);
	CHECK(charged() - before > GROWTH - SLACK);
}

TEST(tracer_pays_for_its_buffer)
{
	long bytes;

	create_cgroup();
	start_world();
	bytes = count_of("kernel-bytes");
	CHECK_EQ(reap(spawn(trace_in_cgroup)), 0);
	CHECK_EQ(count_of("kernel-bytes"), bytes);
	stop_world();
	remove_cgroup();
}

static void grow_for_ever(void)
{
	start_runtime(runtime.fd, LARGE_ARENA);
	join_cgroup();
	for (unsigned int i = 0; !SEND(GET_SELECTOR, get_selector,
				       .name = ADDRESS(long_name(4000, i)));
	     i++)
		;
	CHECK_ERROR(reply, ENOMEM);
}

/* As with any other memory, the cgroup's OOM killer usually gets there first. */
TEST(cgroup_limit_stops_a_runtime_and_no_other)
{
	int status;

	create_cgroup();
	write_number(CGROUP "/memory.max", LIMIT);
	runtime.fd = open_device();
	status = reap(spawn(grow_for_ever));
	CHECK(status == SIGKILL || status == 0);
	CHECK(count_of("kernel-bytes") > LIMIT / 2);
	CHECK(count_of("kernel-bytes") < LIMIT + SLACK);

	use_another_world();
	close(runtime.fd);
	remove_cgroup();
}
