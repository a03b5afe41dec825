// SPDX-License-Identifier: MIT
/* Getting a file descriptor from a mapping: struct kobjc_reclaim, and parking. */

#include "samples.h"
#include "snapshot.h"
#include "system.h"

#define ARENA_SIZE (4 * MIB)
#define UNANSWERED (-12345)

static void *parking_place;

static void start(void)
{
	start_runtime(open_device(), ARENA_SIZE);
}

static void post(__u64 cookie)
{
	mailbox = (struct kobjc_reclaim){ .cookie = cookie, .fd = UNANSWERED };
}

static int lowest_free_descriptor(void)
{
	int fd = dup(STDERR_FILENO);

	close(fd);
	return fd;
}

static int submit(void *mapping)
{
	REQUIRE(!madvise(mapping, 1, MADV_WILLNEED));
	return mailbox.fd;
}

static void check_ignored(void *mapping)
{
	int lowest = lowest_free_descriptor();

	CHECK_EQ(submit(mapping), UNANSWERED);
	CHECK_EQ(lowest_free_descriptor(), lowest);
}

static void reclaim_own(void)
{
	__u64 before;

	start();
	before = selector("before");
	close(runtime.fd);
	post(runtime.cookie);
	runtime.fd = submit(runtime.arena);
	CHECK_EQ(fcntl(runtime.fd, F_GETFD), FD_CLOEXEC);
	CHECK_EQ(selector("before"), before);

	post(runtime.cookie);
	REQUIRE(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, 0 }));
	CHECK_EQ(submit(runtime.arena), -EMFILE);
}

TEST(the_owner_gets_a_descriptor)
{
	CHECK_QUIET(reclaim_own);
}

static void advise_every_extent(void)
{
	int lowest;

	start();
	REQUIRE(!munmap(runtime.arena, ARENA_SIZE));
	for (size_t at = 0; at < ARENA_SIZE; at += MIB)
		REQUIRE(mmap(runtime.arena + at, MIB, PROT_READ,
			     MAP_SHARED | MAP_FIXED, runtime.fd,
			     at) != MAP_FAILED);
	lowest = lowest_free_descriptor();
	post(runtime.cookie);
	REQUIRE(!madvise(runtime.arena, ARENA_SIZE, MADV_WILLNEED));
	CHECK(!close(mailbox.fd));
	CHECK_EQ(lowest_free_descriptor(), lowest);
}

TEST(neighbouring_extents_give_one_descriptor)
{
	CHECK_QUIET(advise_every_extent);
}

static void submit_bad_requests(void)
{
	start();
	post(runtime.cookie + 1);
	check_ignored(runtime.arena);
	post(runtime.cookie);
	mailbox.reserved = 1;
	check_ignored(runtime.arena);

	post(runtime.cookie);
	CHECK(!posix_fadvise(runtime.fd, 0, 0, POSIX_FADV_DONTNEED));
	CHECK(!posix_fadvise(open_device(), 0, 0, POSIX_FADV_WILLNEED));
	CHECK_EQ(mailbox.fd, UNANSWERED);
}

static void submit_from_bad_memory(void)
{
	char *arena = map_pages(MIB, PROT_NONE, MAP_PRIVATE);
	struct kobjc_reclaim *page =
		map_pages(PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
	struct call create = create_call(arena, MIB);

	create.fd = open_device();
	create.create.mailbox = ADDRESS(page);
	CHECK_ERROR(create, 0);
	REQUIRE(mmap(arena, MIB, PROT_READ, MAP_SHARED | MAP_FIXED, create.fd,
		     0) == arena);
	post(reply.header.cookie);
	*page = mailbox;

	REQUIRE(!mprotect(page, PAGE, PROT_READ));
	check_ignored(arena);
	REQUIRE(!munmap(page, PAGE));
	check_ignored(arena);
}

TEST(a_bad_request_makes_no_descriptor)
{
	CHECK_QUIET(submit_from_bad_memory);
	CHECK_QUIET(submit_bad_requests);
}

static void reclaim_parents(void)
{
	post(runtime.cookie);
	check_ignored(runtime.arena);
}

static void share_arena_with_child(void)
{
	start();
	if (madvise(runtime.arena, ARENA_SIZE, MADV_DOFORK))
		CHECK_EQ(errno, EINVAL);
	else
		CHECK_QUIET(reclaim_parents);
}

TEST(a_child_that_has_the_mapping_gets_none)
{
	CHECK_QUIET(share_arena_with_child);
}

static __u64 clone_cookie, inherited;

static void adopt_parked(void)
{
	post(runtime.cookie);
	check_ignored(parking_place);
	post(clone_cookie);
	adopt_runtime(submit(parking_place), clone_cookie);
	CHECK_EQ(selector("inherited"), inherited);
}

static void *map_parked(int protection)
{
	return mmap(NULL, PAGE, protection, MAP_PRIVATE, runtime.fd,
		    KOBJC_PARK_OFFSET);
}

static void park_clone(void)
{
	int lowest;

	start();
	inherited = selector("inherited");
	lowest = lowest_free_descriptor();
	CHECK(map_parked(PROT_NONE) == MAP_FAILED && errno == ENOENT);
	/* One that is never mapped gives way to the next. */
	CHECK_EQ(SEND(CLONE, clone, .header.flags = KOBJC_CLONE_PARK), 0);
	CHECK_EQ(SEND(CLONE, clone, .header.flags = KOBJC_CLONE_PARK), 0);
	CHECK_EQ(lowest_free_descriptor(), lowest);
	clone_cookie = reply.clone.cookie;
	CHECK_EQ(count_of("sharers"), 2);
	CHECK(map_parked(PROT_READ) == MAP_FAILED && errno == EINVAL);
	parking_place = map_parked(PROT_NONE);
	CHECK_EQ(mprotect(parking_place, PAGE, PROT_READ), -1);
	CHECK_QUIET(adopt_parked);

	/* It is the child's now. */
	post(clone_cookie);
	check_ignored(parking_place);
}

TEST(a_parked_clone_reaches_the_child)
{
	CHECK_QUIET(park_clone);
}
