// SPDX-License-Identifier: MIT
/* What every request has in common: its size, flags, cookie and address. */

#include <stddef.h>

#include "samples.h"
#include "snapshot.h"
#include "system.h"

static __u32 known_flags(unsigned long command)
{
	switch (command) {
	case KOBJC_IOC_CREATE:
		return KOBJC_CREATE_NOTICE_SETUP | KOBJC_CREATE_NOTICE_REPLACED;
	case KOBJC_IOC_CLONE:
		return KOBJC_CLONE_PARK;
	case KOBJC_IOC_GET_SELECTOR:
		return KOBJC_SELECTOR_EXISTING;
	case KOBJC_IOC_GET_CLASS:
		return KOBJC_GET_CLASS_BY_NAME;
	case KOBJC_IOC_MAP_IMAGES:
		return KOBJC_MAP_EXTEND;
	case KOBJC_IOC_SLIDE:
		return KOBJC_SLIDE_ACKNOWLEDGE;
	case KOBJC_IOC_LOOKUP:
		return KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_RESOLVE |
		       KOBJC_LOOKUP_OWN | KOBJC_LOOKUP_METHOD |
		       KOBJC_LOOKUP_QUESTION | KOBJC_LOOKUP_NO_START;
	case KOBJC_IOC_DISPOSE_PAIR:
		return KOBJC_DISPOSE_CHECK;
	case KOBJC_IOC_ADD_METHOD:
		return KOBJC_ADD_METHOD_REPLACE;
	case KOBJC_IOC_METHOD_IMP:
		return KOBJC_METHOD_SET | KOBJC_METHOD_EXCHANGE;
	default:
		return 0;
	}
}

/* @spoil sends bad versions of each command's sample. */
static void for_every_command(void (*spoil)(struct call call))
{
	struct call calls[LAST_COMMAND];
	struct snapshot before;

	start_world();
	for (unsigned int i = 0; i < LAST_COMMAND; i++)
		calls[i] = sample(i + 1);

	before = take_snapshot();
	for (unsigned int i = 0; i < LAST_COMMAND; i++)
		spoil(calls[i]);
	CHECK_UNCHANGED(before);
	check_world();
	stop_world();
}

static void check_at(struct call call, void *request, int error)
{
	int result = send_raw(call.fd, call.command, ADDRESS(request));

	check_that(CHECK_HERE, result == -error, "%s at %p gave %d, not %d",
		   call.name, request, result, -error);
}

TEST(version_needs_no_runtime)
{
	int fd = open_device();

	CHECK_EQ(send_raw(fd, KOBJC_IOC_ABI_VERSION, 0), KOBJC_ABI_VERSION);
	close(fd);
}

/* It also fails when a command is added and has no sample. */
TEST(unknown_commands)
{
	const unsigned int lookup = _IOC_NR(KOBJC_IOC_LOOKUP);
	const unsigned long commands[] = {
		KOBJC_IOC(0),
		KOBJC_IOC(LAST_COMMAND + 1),
		KOBJC_IOC(255),
		_IO(KOBJC_IOC_TYPE, lookup),
		_IOW(KOBJC_IOC_TYPE, lookup, struct kobjc_header),
		_IOWR(KOBJC_IOC_TYPE, lookup, struct kobjc_lookup),
		_IOWR(KOBJC_IOC_TYPE + 1, lookup, struct kobjc_header),
	};

	start_world();
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		struct call call = sample(lookup);

		call.command = commands[i];
		CHECK_ERROR(call, ENOTTY);
	}
	stop_world();
}

static void resize(struct call call)
{
	const __u32 sizes[] = { 0, sizeof(call.header) - 1,
				call.header.size - 1, call.header.size + 1,
				UINT32_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		call.header.size = sizes[i];
		CHECK_ERROR(call, EINVAL);
	}
}

TEST(requests_of_the_wrong_size)
{
	for_every_command(resize);
}

/* So the other cases' requests are refused for nothing but their faults. */
TEST(every_sample_works)
{
	for (unsigned int number = 1; number <= LAST_COMMAND; number++) {
		struct call call;
		int result;

		start_world();
		call = sample(number);
		result = send_call(call);
		check_that(CHECK_HERE, result >= 0, "%s gave %d", call.name,
			   result);
		if (result > 0)
			close(result);
		stop_world();
	}
}

static void set_unknown_flags(struct call call)
{
	for (__u32 flag = 1; flag; flag <<= 1) {
		call.header.flags = flag;
		if (!(flag & known_flags(call.command)))
			CHECK_ERROR(call, EINVAL);
	}
}

TEST(unknown_flags)
{
	for_every_command(set_unknown_flags);
}

static void set_reserved_field(struct call call)
{
	switch (call.command) {
	case KOBJC_IOC_OBSERVE:
		call.observe.reserved = 1;
		break;
	case KOBJC_IOC_GET_CLASS:
		call.get_class.reserved = 1;
		break;
	case KOBJC_IOC_SLIDE:
		call.header.flags = KOBJC_SLIDE_ACKNOWLEDGE;
		call.slide.reserved = 1;
		break;
	case KOBJC_IOC_REGISTER_PAIR:
		call.register_pair.reserved = 1;
		break;
	case KOBJC_IOC_DUPLICATE:
		call.duplicate.lists.reserved = 1;
		break;
	case KOBJC_IOC_SET_VERSION:
		call.set_version.reserved = 1;
		break;
	case KOBJC_IOC_INSPECT:
		call.inspect.reserved = 1;
		break;
	case KOBJC_IOC_TRACE:
		call.trace.reserved = 1;
		break;
	default:
		return;
	}
	CHECK_ERROR(call, EINVAL);
}

TEST(reserved_fields)
{
	for_every_command(set_reserved_field);
}

static bool needs_no_cookie(struct call call)
{
	return call.command == KOBJC_IOC_INSPECT ||
	       call.command == KOBJC_IOC_TRACE ||
	       call.command == KOBJC_IOC_OBSERVE;
}

static void change_cookie(struct call call)
{
	if (call.command == KOBJC_IOC_CREATE || needs_no_cookie(call))
		return;
	call.header.cookie ^= 1ULL << 63;
	CHECK_ERROR(call, ESTALE);
	call.header.cookie = 0;
	check_at(call, &call.header, ESTALE);
}

TEST(wrong_cookies)
{
	for_every_command(change_cookie);
}

static void send_without_runtime(struct call call)
{
	if (call.command == KOBJC_IOC_CREATE)
		return;
	call.fd = blank_descriptor();
	CHECK_ERROR(call, ENXIO);
}

TEST(descriptor_without_a_runtime)
{
	for_every_command(send_without_runtime);
}

static void send_to_unadopted_clone(struct call call)
{
	if (call.fd != runtime.fd || call.command == KOBJC_IOC_INSPECT)
		return;
	call.fd = clone_descriptor(&call.header.cookie);
	CHECK_ERROR(call, EPERM);
}

TEST(clone_that_nobody_has_adopted)
{
	for_every_command(send_to_unadopted_clone);
}

/* A page that can be written, and after it one that cannot be reached. */
static char *edge;

static void misplace(struct call call)
{
	size_t size = call.header.size;

	check_at(call, NULL, EFAULT);
	check_at(call, POINTER(-PAGE), EFAULT);
	check_at(call, edge + PAGE, EFAULT);
	check_at(call, runtime.arena + WORLD_ARENA - PAGE, EFAULT);

	/* Its end is out of reach. */
	check_at(call, memcpy(edge + PAGE - size + 8, &call.header, size - 8),
		 EFAULT);

	/* A request whose reply could not be written must not be carried out. */
	memcpy(edge, &call.header, size);
	REQUIRE(!mprotect(edge, PAGE, PROT_READ));
	check_at(call, edge, EFAULT);
	REQUIRE(!mprotect(edge, PAGE, PROT_READ | PROT_WRITE));
}

TEST(requests_at_bad_addresses)
{
	edge = map_pages(2 * PAGE, PROT_NONE, MAP_PRIVATE);
	REQUIRE(!mprotect(edge, PAGE, PROT_READ | PROT_WRITE));
	for_every_command(misplace);
	munmap(edge, 2 * PAGE);
}

TEST(what_the_kernel_reports_is_never_read)
{
	start_world();
	CHECK_EQ(SEND(FLUSH, subject, .header.status = ~0U, .header.limit = ~0U,
		      .header.culprit = ~0ULL),
		 0);
	CHECK_EQ(reply.header.status, 0);
	CHECK_EQ(reply.header.limit, KOBJC_LIMIT_NONE);
	CHECK_EQ(reply.header.culprit, 0);
	stop_world();
}
