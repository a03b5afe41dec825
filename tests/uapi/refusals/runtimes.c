// SPDX-License-Identifier: MIT
/* Giving a file descriptor a runtime, and mapping its arena. */

#include "samples.h"
#include "snapshot.h"
#include "system.h"

#define SMALLEST_ARENA (256 * 1024)

static void check_create(int line, struct call call, int error)
{
	runtime.fd = open_device();
	check_error(__FILE__, line, call, error);
	/* The file descriptor is as good as new. */
	CHECK_ERROR(create_call(POINTER(MIB), SMALLEST_ARENA), 0);
	close(runtime.fd);
}

#define CREATE_WITH(field, value, error)                           \
	do {                                                       \
		struct call call = create_call(POINTER(MIB), MIB); \
		call.create.field = (value);                       \
		check_create(__LINE__, call, error);               \
	} while (0)

TEST(create_with_another_version)
{
	CREATE_WITH(abi_version, KOBJC_ABI_VERSION - 1, EPROTONOSUPPORT);
	CREATE_WITH(abi_version, KOBJC_ABI_VERSION + 1, EPROTONOSUPPORT);
}

TEST(create_with_bad_settings)
{
	CREATE_WITH(arena, 0, EINVAL);
	CREATE_WITH(arena, MIB + 16, EINVAL);
	CREATE_WITH(arena, -PAGE, EINVAL);
	CREATE_WITH(arena_size, 0, EINVAL);
	CREATE_WITH(arena_size, SMALLEST_ARENA - KOBJC_ARENA_GRANULE, EINVAL);
	CREATE_WITH(arena_size, MIB + PAGE, EINVAL);
	CREATE_WITH(arena_size, UINT32_MAX, E2BIG);
	CREATE_WITH(forward_imp, MISS_IMP, EINVAL);
	CREATE_WITH(plain_count, 1, EFAULT);
	CREATE_WITH(plain_count, KOBJC_MAX_PLAIN_METHODS + 1, EINVAL);
	CREATE_WITH(reserved, 1, EINVAL);
}

TEST(descriptor_takes_one_runtime)
{
	start_world();
	REFUSED(create_call(runtime.arena, MIB), EBUSY, 0);
	check_world();
	stop_world();
}

TEST(extents_that_make_no_sense)
{
	const size_t end = WORLD_ARENA;
	char *after;

	start_world();
	after = runtime.arena + end;
	REFUSED(extend_call(after, end - MIB, MIB), EEXIST, 0);
	REFUSED(extend_call(after, end + MIB, MIB), EEXIST, 0);
	REFUSED(extend_call(after - PAGE, end, MIB), EINVAL, 0);
	REFUSED(extend_call(runtime.arena - PAGE, end, MIB), EINVAL, 0);
	REFUSED(extend_call(after + 16, end, MIB), EINVAL, 0);
	REFUSED(extend_call(POINTER(-PAGE), end, MIB), EINVAL, 0);
	REFUSED(extend_call(NULL, end, MIB), EINVAL, 0);
	REFUSED(extend_call(after, end, 0), EINVAL, 0);
	REFUSED(extend_call(after, end, MIB + PAGE), EINVAL, 0);
	CHECK_ERROR(extend_call(after, end, 2048 * MIB), E2BIG);

	for (size_t i = 0; i < KOBJC_MAX_EXTENTS; i++)
		CHECK_ERROR(extend_call(after + i * MIB, end + i * MIB, MIB),
			    i + 1 < KOBJC_MAX_EXTENTS ? 0 : E2BIG);
	CHECK_EQ(reply.header.limit, KOBJC_LIMIT_ARENA);
	check_world();
	stop_world();
}

TEST(only_a_clone_is_adopted_and_only_once)
{
	struct call adopt;

	start_world();
	REFUSED(adopt_call(runtime.fd, runtime.cookie), EPERM, 0);

	adopt = sample(_IOC_NR(KOBJC_IOC_ADOPT));
	CHECK_ERROR(adopt_call(adopt.fd, runtime.cookie), ESTALE);
	CHECK_ERROR(adopt, 0);
	CHECK_ERROR(adopt, EPERM);
	stop_world();
}

TEST(clone_without_a_free_descriptor)
{
	struct rlimit limit, none;
	struct snapshot before;

	start_world();
	before = take_snapshot();
	REQUIRE(!getrlimit(RLIMIT_NOFILE, &limit));
	none = (struct rlimit){ .rlim_max = limit.rlim_max };
	REQUIRE(!setrlimit(RLIMIT_NOFILE, &none));
	CHECK_ERROR(CALL(CLONE, clone), EMFILE);
	REQUIRE(!setrlimit(RLIMIT_NOFILE, &limit));
	CHECK_UNCHANGED(before);
	stop_world();
}

static int map_error(int fd, char *at, size_t size, int sharing, off_t offset)
{
	if (mmap(at, size, PROT_READ, sharing | MAP_FIXED, fd, offset) == at)
		return 0;
	return errno;
}

TEST(arena_is_mapped_shared_and_in_whole_granules)
{
	size_t size = WORLD_ARENA;
	__u64 cookie;
	char *at;
	int fd;

	start_world();
	at = runtime.arena;
	fd = runtime.fd;
	REQUIRE(!munmap(at, size));

	CHECK_EQ(map_error(blank_descriptor(), at, size, MAP_SHARED, 0), ENXIO);
	CHECK_EQ(map_error(clone_descriptor(&cookie), at, size, MAP_SHARED, 0),
		 EPERM);
	CHECK_EQ(map_error(fd, at, size, MAP_PRIVATE, 0), EINVAL);
	CHECK_EQ(map_error(fd, at, size, MAP_SHARED, PAGE), EINVAL);
	CHECK_EQ(map_error(fd, at, size - PAGE, MAP_SHARED, 0), EINVAL);
	CHECK_EQ(map_error(fd, at, size, MAP_SHARED, 1ULL << 32), EINVAL);

	CHECK_EQ(map_error(fd, at, size, MAP_SHARED, 0), 0);
	CHECK_STR(POINTER(selector("value")), "value");
	stop_world();
}

TEST(device_is_not_a_stream)
{
	char byte = 0;

	start_world();
	CHECK(read(runtime.fd, &byte, 1) < 0 && errno == EINVAL);
	CHECK(write(runtime.fd, &byte, 1) < 0 && errno == EINVAL);
	CHECK(lseek(runtime.fd, 0, SEEK_SET) < 0 && errno == ESPIPE);
	stop_world();
}
