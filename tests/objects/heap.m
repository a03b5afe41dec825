// SPDX-License-Identifier: MIT
/* The object heap: its cells, its memory, and what it leaves to malloc(). */
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

#include <Block.h>

#include "apple/object/heap-format.h"
#include "probe.h"

#define SLOTS 4000
#define STEPS 200000
#define MAX_EXTRA 600
#define MANY ((96L << 20) / 64)
#define BATCH 10000

id _objc_create_instance(Class cls, size_t extra_bytes);

@interface Small : NSObject {
	char bytes[48];
}
@end

@implementation Small
@end

static struct slot {
	id obj;
	size_t size;
	char filling;
} slots[SLOTS];

static bool is_filled(const struct slot *slot, char filling)
{
	const char *bytes = object_getIndexedIvars(slot->obj);

	for (size_t i = 0; i < slot->size; i++)
		if (bytes[i] != filling)
			return false;
	return true;
}

static void empty_slot(struct slot *slot)
{
	REQUIRE(is_filled(slot, slot->filling));
	REQUIRE([slot->obj retainCount] == 1);
	[slot->obj release];
}

static void churn(void)
{
	static unsigned short seed[3] = { 1, 2, 3 };

	for (long i = 0; i < STEPS / 4; i++) {
		struct slot *slot = &slots[nrand48(seed) % SLOTS];

		if (slot->obj)
			empty_slot(slot);
		slot->size = nrand48(seed) % MAX_EXTRA;
		slot->obj =
			_objc_create_instance([NSObject class], slot -> size);
		REQUIRE(!((uintptr_t)slot->obj % 16) && is_filled(slot, 0));
		slot->filling = (char)(i | 1);
		memset(object_getIndexedIvars(slot->obj), slot->filling,
		       slot->size);
	}
}

/* So each thread frees the objects of others, some of which have ended. */
TEST(cells_are_aligned_cleared_and_apart)
{
	for (int i = 0; i < 2; i++) {
		churn();
		join_thread(start_thread(churn));
	}
	for (int i = 0; i < SLOTS; i++)
		empty_slot(&slots[i]);
}

static bool is_in_heap(id obj)
{
	const struct kobjc_chunk *chunk =
		(void *)((uintptr_t)obj & -KOBJC_CHUNK_SIZE);
	unsigned char is_resident;

	return !mincore((void *)chunk, 1, &is_resident) &&
	       chunk->magic == KOBJC_CHUNK_MAGIC;
}

TEST(only_alloc_and_blocks_use_it)
{
	id obj = [Small new], plain = class_createInstance([Small class], 0);
	id block = [^{
		[obj self];
	} copy];

	CHECK(is_in_heap(obj) && is_in_heap(block));
	CHECK(!is_in_heap(plain));
	free(objc_destructInstance(plain));
	[block release];
	[obj release];
}

TEST(an_option_turns_it_off)
{
	if (getenv("OBJC_USE_MALLOC")) {
		CHECK(!is_in_heap([Small new]));
		return;
	}
	if (!fork()) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		setenv("OBJC_USE_MALLOC", "YES", true);
		execl("/proc/self/exe", "heap", "an_option_turns_it_off", NULL);
		_exit(1);
	}

	int status;

	wait(&status);
	CHECK_EQ(status, 0);
}

static int (^early_block)(void);

/* This runs before the constructor of any library. */
static void copy_a_block(int argc)
{
	early_block = _Block_copy(^{
		return argc;
	});
}

__attribute__((used, section(".preinit_array"))) static void (*preinit)(int) =
	copy_a_block;

TEST(a_block_can_be_copied_before_the_library_starts)
{
	CHECK(!is_in_heap(early_block) && early_block() > 0);
	_Block_release(early_block);
}

static id *many;

static void make_many(void)
{
	many = calloc(MANY, sizeof(id));
	for (long i = 0; i < MANY; i++)
		many[i] = [Small new];
}

static void free_many(void)
{
	for (long i = 0; i < MANY; i++)
		[many[i] release];
	free(many);
}

/* A third of it is kept for the next burst. */
TEST(memory_is_given_back)
{
	long before = resident_bytes();

	/* Or malloc() would keep the second array. */
	mallopt(M_MMAP_THRESHOLD, 1 << 20);
	make_many();
	CHECK(resident_bytes() - before > 96L << 20);
	free_many();
	CHECK(resident_bytes() - before < 36L << 20);

	join_thread(start_thread(make_many));
	free_many();
	CHECK(resident_bytes() - before < 36L << 20);
}

static void make_many_and_idle(void)
{
	make_many();
	/* So that every slab has a cell that its own thread has freed. */
	for (long i = 0; i < MANY; i += 4) {
		[many[i] release];
		many[i] = nil;
	}
	pause_here();
}

TEST(an_idle_thread_hoards_nothing)
{
	long before = resident_bytes();
	pthread_t thread = start_paused(make_many_and_idle);

	free_many();
	CHECK(resident_bytes() - before < 36L << 20);
	resume_and_join(thread);
}

static id batch[BATCH];

static void free_batch(void)
{
	for (size_t i = 0; i < BATCH; i++)
		[batch[i] release];
}

TEST(cells_that_another_thread_frees_are_used_again)
{
	uintptr_t least = UINTPTR_MAX, most = 0;

	for (int round = 0; round < 100; round++) {
		for (size_t i = 0; i < BATCH; i++) {
			batch[i] = _objc_create_instance([Small class], 400);
			most = MAX(most, (uintptr_t)batch[i]);
			least = MIN(least, (uintptr_t)batch[i]);
		}
		join_thread(start_thread(free_batch));
	}
	/* All of them together would take 460 MB. */
	CHECK(most - least < 128L << 20);
}

static id set_class(Class cls, void *bytes)
{
	object_setClass(bytes, cls);
	return bytes;
}

static void check_nesting(id (*construct)(Class, void *), size_t room)
{
	id host = _objc_create_instance([Probe class], room), weak;
	char *bytes = object_getIndexedIvars([host init]);
	id inner;

	memset(bytes, 0x55, 32);
	inner = construct([Small class], bytes + 32);
	objc_initWeak(&weak, inner);
	CHECK_EQ(objc_loadWeakRetained(&weak), inner);
	CHECK_EQ([objc_retain(inner) retainCount], 3);
	objc_release(inner);
	objc_release(inner);
	CHECK_EQ([[host retain] retainCount], 2);
	objc_destructInstance(inner);
	CHECK(!weak && bytes[31] == 0x55 && !memcmp(bytes, bytes + 1, 31));
	[host release];
	[host release];
	CHECK_EQ(live_probes, 0);
}

/* The two sizes have slabs of their own. */
TEST(an_object_can_live_inside_another)
{
	check_nesting(objc_constructInstance, 128);
	check_nesting(set_class, 256);
}

static void dispose_twice(void)
{
	id obj = [Small new];

	object_dispose(obj);
	object_dispose(obj);
}

TEST(a_second_disposal_is_fatal)
{
	CHECK_FATAL(dispose_twice, "has been freed already");
}

static void outgrow_the_heap(void)
{
	char *end = (char *)((uintptr_t)[Small new] & -KOBJC_SLAB_SIZE);
	id first = new_probe("first"), obj, weak;

	while (mmap(end, KOBJC_SLAB_SIZE, PROT_NONE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
		    0) != end)
		end += KOBJC_SLAB_SIZE;
	do {
		obj = [Small new];
	} while ((uintptr_t)end - (uintptr_t)obj < 1UL << 30);
	CHECK(!is_in_heap(obj));

	/* Its extras find no room in the heap either. */
	objc_initWeak(&weak, first);
	objc_setAssociatedObject(obj, &weak, first, OBJC_ASSOCIATION_RETAIN);
	[first release];
	CHECK_EQ(weak, first);
	[obj release];
	CHECK_EVENTS("~first");
	CHECK_EQ(weak, nil);
}

TEST(when_it_cannot_grow_malloc_takes_over)
{
	CHECK_QUIET(outgrow_the_heap);
}

static void run_short_of_address_space(void)
{
	struct rlimit usual, none;

	/* So that malloc() needs no more. */
	mallopt(M_TRIM_THRESHOLD, 1 << 30);
	mallopt(M_TOP_PAD, 1 << 20);
	[class_createInstance([Small class], 1 << 17) release];
	getrlimit(RLIMIT_AS, &usual);
	none = (struct rlimit){ 0, usual.rlim_max };
	setrlimit(RLIMIT_AS, &none);
	/* Asking takes a system call. */
	while (is_in_heap([Small new]))
		for (int i = 0; i < 1000; i++)
			[Small new];
	setrlimit(RLIMIT_AS, &usual);
	CHECK(is_in_heap([Small new]));
}

TEST(it_grows_again_once_there_is_memory)
{
	CHECK_QUIET(run_short_of_address_space);
}

static pthread_key_t stubborn_key;
static uintptr_t latest_slab;

/* It is called in each of glibc's rounds, and last in the last one. */
static void allocate_again(void *value)
{
	[[Small new] release];
	pthread_setspecific(stubborn_key, value);
}

static void end_stubbornly(void)
{
	id obj = [Small new];

	latest_slab = (uintptr_t)obj / KOBJC_SLAB_SIZE;
	[obj release];
	pthread_setspecific(stubborn_key, &stubborn_key);
}

TEST(a_thread_that_allocates_to_its_very_end_passes_its_slabs_on)
{
	uintptr_t first;

	[[Small new] release];
	REQUIRE(!pthread_key_create(&stubborn_key, allocate_again));
	join_thread(start_thread(end_stubbornly));
	first = latest_slab;
	join_thread(start_thread(end_stubbornly));
	CHECK_EQ(latest_slab, first);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
