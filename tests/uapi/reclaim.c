// SPDX-License-Identifier: MIT
/* Getting a file descriptor from a mapping: struct kobjc_reclaim, and parking. */

#include "samples.h"
#include "system.h"

#define ARENA_SIZE (4 * KOBJC_ARENA_PIECE)
#define TAIL_SIZE (KOBJC_PARK_OFFSET + KOBJC_ARENA_GRANULE)
#define UNANSWERED (-12345)

static struct kobjc_reclaim *mailbox;
static char *parking_place;

static void start_with_mailbox(void)
{
	char *place = map_pages(ARENA_SIZE + TAIL_SIZE, PROT_READ | PROT_WRITE,
				MAP_PRIVATE);

	start_runtime_at(open_device(), place, ARENA_SIZE);
	mailbox = (void *)(place + ARENA_SIZE);
	parking_place = place + ARENA_SIZE + KOBJC_PARK_OFFSET;
}

static void post(__u64 cookie)
{
	*mailbox = (struct kobjc_reclaim){
		.header = { .size = sizeof(*mailbox), .cookie = cookie },
		.fd = UNANSWERED,
	};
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
	return mailbox->fd;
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

	start_with_mailbox();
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

static void advise_every_piece(void)
{
	int lowest;

	start_with_mailbox();
	REQUIRE(!madvise(runtime.arena, KOBJC_ARENA_PIECE, MADV_RANDOM));
	lowest = lowest_free_descriptor();
	post(runtime.cookie);
	REQUIRE(!madvise(runtime.arena, ARENA_SIZE, MADV_WILLNEED));
	CHECK(!close(mailbox->fd));
	CHECK_EQ(lowest_free_descriptor(), lowest);
}

TEST(an_arena_in_pieces_gives_one_descriptor)
{
	CHECK_QUIET(advise_every_piece);
}

static void submit_bad_requests(void)
{
	start_with_mailbox();
	post(runtime.cookie + 1);
	check_ignored(runtime.arena);
	post(runtime.cookie);
	mailbox->header.size--;
	check_ignored(runtime.arena);
	post(runtime.cookie);
	mailbox->header.flags = 1;
	check_ignored(runtime.arena);
	post(runtime.cookie);
	mailbox->reserved = 1;
	check_ignored(runtime.arena);

	post(runtime.cookie);
	CHECK(!posix_fadvise(runtime.fd, 0, 0, POSIX_FADV_DONTNEED));
	CHECK(!posix_fadvise(open_device(), 0, 0, POSIX_FADV_WILLNEED));
	REQUIRE(!mprotect(mailbox, PAGE, PROT_READ));
	check_ignored(runtime.arena);
	REQUIRE(!munmap(mailbox, PAGE));
	CHECK(!madvise(runtime.arena, 1, MADV_WILLNEED));
}

TEST(a_bad_request_makes_no_descriptor)
{
	CHECK_QUIET(submit_bad_requests);
}

static void reclaim_parents(void)
{
	post(runtime.cookie);
	check_ignored(runtime.arena);
}

static void share_arena_with_child(void)
{
	start_with_mailbox();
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

static void park_clone(void)
{
	int lowest;

	start_with_mailbox();
	inherited = selector("inherited");
	lowest = lowest_free_descriptor();
	CHECK_EQ(SEND(CLONE, clone, .header.flags = KOBJC_CLONE_PARK), 0);
	CHECK_EQ(lowest_free_descriptor(), lowest);
	clone_cookie = reply.clone.cookie;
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
