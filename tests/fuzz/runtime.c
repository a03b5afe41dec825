// SPDX-License-Identifier: MIT
/*
 * The runtime that an input runs on. It starts with a witness: a class that no
 * step names, and that has to answer at the end as it would have at the start.
 */
#include <fcntl.h>
#include <sys/mman.h>

#include "fuzz.h"

#define MEMORY_CAP "/sys/module/kobjc/parameters/max_memory_mb"
#define WITNESS 0x77177e55000
#define WITNESS_IMP 0x77177e55
/* Room for the largest first extent, and all that can follow it. */
#define ARENA_ROOM (80 << 20)
#define FIRST_SELECTORS 12

struct runtime runtime;
static uint64_t witness_selector;

int open_device(void)
{
	return MUST(open("/dev/kobjc", O_RDWR | O_CLOEXEC));
}

void remember(struct pool *pool, uint64_t item)
{
	pool->items[pool->count++ % MAX_REMEMBERED] = item;
}

bool is_witness(uint64_t address)
{
	return address == WITNESS;
}

void measure_arena(void)
{
	const struct kobjc_arena_header *header = (void *)ARENA;

	runtime.arena_size = 0;
	for (int i = 0; i < KOBJC_MAX_EXTENTS; i++)
		runtime.arena_size += header->extents[i].size;
}

static void map_arena(void)
{
	MUST(mmap((void *)ARENA, ARENA_ROOM, PROT_READ, MAP_SHARED | MAP_FIXED,
		  runtime.own.fd, 0));
	measure_arena();
}

/* A low cap can be reached, and keeps a large count from taking long. */
static void create(void)
{
	static const char *const caps[] = { "1", "4" };
	static const uint64_t sizes[] = { 256 << 10, 512 << 10, 64 << 20 };
	struct kobjc_create request = {
		.header.size = sizeof(request),
		.header.flags = choose(4),
		.abi_version = KOBJC_ABI_VERSION,
		.arena = ARENA,
		.mailbox = address_of(&mailbox),
		.miss_imp = MISS_IMP,
		.forward_imp = FORWARD_IMP,
		.nop_imp = NOP_IMP,
	};
	static char usual_cap[16];
	int result;

	if (!*usual_cap) {
		int fd = MUST(open(MEMORY_CAP, O_RDONLY | O_CLOEXEC));

		MUST(read(fd, usual_cap, sizeof(usual_cap) - 1));
		close(fd);
	}

	request.arena_size = ONE_OF(sizes);
	runtime.own.fd = open_device();
	write_setting(MEMORY_CAP, ONE_OF(caps));
	result = ioctl(runtime.own.fd, KOBJC_IOC_CREATE, &request);
	write_setting(MEMORY_CAP, usual_cap);
	must(result, "KOBJC_IOC_CREATE");
	runtime.own.cookie = request.header.cookie;
}

static void map_witness(void)
{
	/* No step's method can overlap a list outside the fuzzed memory. */
	static struct kobjc_method method = { .imp = WITNESS_IMP };
	uint64_t selectors[FIRST_SELECTORS + 1];
	const struct kobjc_class_desc cls = {
		.cls = WITNESS,
		.metaclass = WITNESS + 8,
		.name = address_of("Witness"),
		.flags = KOBJC_CLASS_ROOT,
		.lists = { .methods = address_of(&method), .method_count = 1 },
	};
	const struct kobjc_image_desc image = {
		.image = WITNESS,
		.path = address_of("witness"),
		.selector_refs = address_of(selectors),
		.selector_ref_count = ARRAY_SIZE(selectors),
		.classes = address_of(&cls),
		.class_count = 1,
		.nonlazy_classes = address_of(&cls.cls),
		.nonlazy_class_count = 1,
	};
	struct kobjc_map_images request = {
		.header.size = sizeof(request),
		.header.cookie = runtime.own.cookie,
		.images = address_of(&image),
		.count = 1,
	};

	method.name = address_of("testify");
	for (unsigned int i = 0; i < FIRST_SELECTORS; i++)
		selectors[i] = short_name(i);
	selectors[FIRST_SELECTORS] = method.name;
	MUST(ioctl(runtime.own.fd, KOBJC_IOC_MAP_IMAGES, &request));

	for (unsigned int i = 0; i < FIRST_SELECTORS; i++)
		remember(&runtime.selectors, selectors[i]);
	witness_selector = selectors[FIRST_SELECTORS];
}

/* It needs no memory, so it has to work in a runtime that is full. */
void check_witness(void)
{
	struct kobjc_lookup request = {
		.header.size = sizeof(request),
		.header.flags = KOBJC_LOOKUP_INITIALIZE,
		.header.cookie = runtime.own.cookie,
		.cls = WITNESS,
		.selector = witness_selector,
	};

	check(!ioctl(runtime.own.fd, KOBJC_IOC_LOOKUP, &request) &&
		      request.action == KOBJC_ACTION_FOUND &&
		      request.imp == WITNESS_IMP,
	      "a class that no request named has lost its method");
	check(!strcmp((const char *)witness_selector, "testify"),
	      "a selector has lost its name");
}

void open_runtime(void)
{
	runtime = (struct runtime){ .clone.fd = -1,
				    .parent = -1,
				    .blank = open_device() };
	create();
	map_arena();
	map_witness();
}

/* The clone has been adopted. */
void switch_to_clone(void)
{
	end_wait();
	runtime.parent = runtime.own.fd;
	runtime.own = runtime.clone;
	runtime.clone.fd = -1;
	map_arena();
}

void close_runtime(void)
{
	end_wait();
	MUST(munmap((void *)ARENA, ARENA_ROOM));
	close(runtime.own.fd);
	close(runtime.blank);
	close_trace();
	if (runtime.clone.fd >= 0)
		close(runtime.clone.fd);
	if (runtime.parent >= 0)
		close(runtime.parent);
}
