// SPDX-License-Identifier: MIT

#include "client.h"
#include "system.h"

struct runtime runtime;
_Thread_local struct call reply;
struct kobjc_reclaim mailbox;

int open_device(void)
{
	int fd = open(DEVICE, O_RDWR | O_CLOEXEC);

	REQUIRE(fd > 0);
	return fd;
}

struct call create_call(void *arena, size_t size)
{
	return CALL(CREATE, create, .abi_version = KOBJC_ABI_VERSION,
		    .arena = ADDRESS(arena), .arena_size = size,
		    .mailbox = ADDRESS(&mailbox), .miss_imp = MISS_IMP,
		    .forward_imp = FORWARD_IMP, .nop_imp = NOP_IMP);
}

struct call extend_call(void *address, size_t offset, size_t size)
{
	return CALL(EXTEND, extend,
		    .extent = { ADDRESS(address), offset, size });
}

struct call adopt_call(int fd, __u64 cookie)
{
	return (struct call){
		.command = KOBJC_IOC_ADOPT,
		.name = "ADOPT",
		.fd = fd,
		.header = { .size = sizeof(struct kobjc_header),
			    .cookie = cookie },
	};
}

struct call map_call(const struct kobjc_image_desc *images, __u32 count)
{
	return CALL(MAP_IMAGES, map_images, .images = ADDRESS(images),
		    .count = count);
}

struct call lookup_call(__u64 cls, const char *name, __u32 flags)
{
	return CALL(LOOKUP, lookup, .header.flags = flags, .cls = cls,
		    .selector = selector(name));
}

struct call pair_call(__u64 cls, __u64 superclass, const char *name)
{
	return CALL(ALLOCATE_PAIR, allocate_pair, .cls = cls,
		    .metaclass = META(cls), .superclass = superclass,
		    .name = ADDRESS(name));
}

int send_raw(int fd, unsigned long command, __u64 request)
{
	int result = ioctl(fd, command, POINTER(request));

	return result < 0 ? -errno : result;
}

int send_call(struct call call)
{
	reply = call;
	reply.header.cookie = call.header.cookie ?: runtime.cookie;
	return send_raw(call.fd ?: runtime.fd, call.command,
			ADDRESS(&reply.header));
}

static void map_arena(void)
{
	REQUIRE(mmap(runtime.arena, runtime.arena_size, PROT_READ,
		     MAP_SHARED | MAP_FIXED, runtime.fd, 0) == runtime.arena);
}

void start_runtime_at(int fd, char *arena, size_t arena_size)
{
	runtime = (struct runtime){ .fd = fd,
				    .arena = arena,
				    .arena_size = arena_size };
	REQUIRE(!send_call(create_call(runtime.arena, arena_size)));
	runtime.cookie = reply.header.cookie;
	map_arena();
}

void start_runtime(int fd, size_t arena_size)
{
	start_runtime_at(fd, map_pages(arena_size, PROT_NONE, MAP_PRIVATE),
			 arena_size);
}

void stop_runtime(void)
{
	REQUIRE(!munmap(runtime.arena, runtime.arena_size));
	REQUIRE(!close(runtime.fd));
}

void adopt_runtime(int fd, __u64 cookie)
{
	REQUIRE(!send_call(adopt_call(fd, cookie)));
	REQUIRE(!close(runtime.fd));
	runtime.fd = fd;
	runtime.cookie = cookie;
	map_arena();
}

int open_observer(pid_t owner)
{
	char path[64];
	int memory, observer;

	snprintf(path, sizeof(path), "/proc/%d/mem", owner);
	memory = open(path, O_RDONLY | O_CLOEXEC);
	observer = SEND(OBSERVE, observe, .memory_fd = memory);
	REQUIRE(observer > 0 && !close(memory));
	return observer;
}

long count_of(const char *name)
{
	char path[64], key[64];

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", runtime.fd);
	snprintf(key, sizeof(key), "kobjc-%s:", name);
	return read_number(path, key);
}

__u64 selector(const char *name)
{
	REQUIRE(!SEND(GET_SELECTOR, get_selector, .name = ADDRESS(name)));
	return reply.get_selector.selector;
}

long imp_of(__u64 cls, const char *name)
{
	int error = send_call(lookup_call(cls, name, KOBJC_LOOKUP_INITIALIZE));

	if (error)
		return error;
	if (reply.lookup.action == KOBJC_ACTION_FORWARD)
		return FORWARD_IMP;
	CHECK_EQ(reply.lookup.action, KOBJC_ACTION_FOUND);
	return reply.lookup.imp;
}

struct kobjc_class_desc class_desc(__u64 cls, __u64 superclass,
				   const char *name)
{
	return (struct kobjc_class_desc){
		.cls = cls,
		.metaclass = META(cls),
		.superclass = superclass,
		.name = ADDRESS(name),
		.flags = superclass ? 0 : KOBJC_CLASS_ROOT,
		.instance_start = superclass ? 8 : 0,
		.instance_size = 8,
	};
}

char *inspect(__u64 cls, size_t *size)
{
	char *records = NULL;
	size_t room;

	*size = PAGE;
	do {
		room = *size;
		free(records);
		records = malloc(room);
		REQUIRE(!SEND(INSPECT, inspect, .cls = cls,
			      .records = ADDRESS(records), .size = room));
		*size = reply.inspect.size;
	} while (*size > room);
	return records;
}

struct kobjc_class_record class_record(__u64 cls)
{
	size_t size;
	struct kobjc_class_record *first = (void *)inspect(cls, &size);
	struct kobjc_class_record record = *first;

	free(first);
	return record;
}
