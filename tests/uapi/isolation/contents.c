// SPDX-License-Identifier: MIT
/*
 * What the kernel shows holds no kernel address and no stale byte. No pattern
 * would find every one, so each byte has to be accounted for instead.
 */

#include "bulk.h"
#include "samples.h"
#include "snapshot.h"
#include "system.h"

#define NAMES 300
#define MAX_TABLES 64

static __u64 names[NAMES + 16];
static size_t name_count;
static __u64 tables[MAX_TABLES];
static size_t table_count;

/* The pages and objects that the kernel hands out next are not blank. */
static void soil_free_memory(void)
{
	char *pages = map_pages(WORLD_ARENA, PROT_READ | PROT_WRITE,
				MAP_PRIVATE | MAP_POPULATE);

	start_world();
	for (unsigned int i = 0; i < 40; i++) {
		selector(long_name(4096, i));
		CHECK_ERROR(pair_call(NUMBERED(i), ROOT,
				      long_name(20 + 20 * i, i)),
			    0);
	}
	stop_world();
	memset(pages, 0xa5, WORLD_ARENA);
	munmap(pages, WORLD_ARENA);
}

static bool is_among(__u64 value, const __u64 *values, size_t count)
{
	while (count--)
		if (values[count] == value)
			return true;
	return false;
}

static void note_name(const char *name)
{
	names[name_count++] = selector(name);
}

static void send_and_note_table(__u64 cls, __u64 sel)
{
	CHECK_ERROR(CALL(LOOKUP, lookup,
			 .header.flags = KOBJC_LOOKUP_INITIALIZE, .cls = cls,
			 .selector = sel),
		    0);
	if (is_among(reply.lookup.table, tables, table_count))
		return;
	REQUIRE(reply.lookup.table && table_count < MAX_TABLES);
	tables[table_count++] = reply.lookup.table;
}

/* Leaves tables that are in use, outgrown, freed and used again. */
static void fill_arena(void)
{
	const char *const known[] = {
		"load",	 "initialize", "resolveClassMethod:",
		"value", "other",      "resolveInstanceMethod:",
		"extra"
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		note_name(known[i]);
	for (unsigned int i = 0; i < NAMES; i++)
		note_name(long_name(20 + 3 * i, i));

	for (size_t i = 0; i < name_count; i++)
		send_and_note_table(MADE, names[i]);
	CHECK_ERROR(CALL(DISPOSE_PAIR, subject, .cls = MADE), 0);
	for (size_t i = 0; i < 30; i++)
		send_and_note_table(LEAF, names[i]);
}

static size_t check_table(const struct kobjc_table *table)
{
	const __u64 imps[] = { MISS_IMP,   FORWARD_IMP, BASE_VALUE,
			       BASE_OTHER, BASE_EXTRA,	LEAF_VALUE };
	size_t count = table->mask / sizeof(table->buckets[0]) + 1;

	CHECK_EQ(table->plain | table->reserved[0] | table->reserved[1], 0);
	for (size_t i = 0; i < count; i++) {
		const struct kobjc_bucket *bucket = &table->buckets[i];

		CHECK(!bucket->selector ||
		      is_among(bucket->selector, names, name_count));
		CHECK(is_among(bucket->imp, imps, ARRAY_SIZE(imps)));
	}
	return sizeof(*table) + count * sizeof(table->buckets[0]);
}

static void check_arena(void)
{
	char *copy =
		map_pages(WORLD_ARENA, PROT_READ | PROT_WRITE, MAP_PRIVATE);
	const struct kobjc_arena_header *header = (void *)runtime.arena;
	__u64 base = ADDRESS(runtime.arena);
	int file = memfd_create("arena", 0);
	size_t stray = 0;
	ssize_t size;

	/* This stops at the first page that the runtime does not use. */
	size = write(file, runtime.arena, WORLD_ARENA);
	REQUIRE(size > 2 * KOBJC_ARENA_GRANULE && size < (ssize_t)WORLD_ARENA);
	memcpy(copy, runtime.arena, size);
	CHECK(write(file, runtime.arena + size, 1) < 0 && errno == EFAULT);
	close(file);

	CHECK_EQ(header->extents[0].address, base);
	CHECK_EQ(header->extents[1].size, 0);
	CHECK(header->generation < 100 && header->names_generation < 100);
	memset(copy, 0, sizeof(*header));
	for (size_t i = 0; i < name_count; i++)
		memset(copy + (names[i] - base), 0, strlen(POINTER(names[i])));
	for (size_t i = 0; i < table_count; i++)
		memset(copy + (tables[i] - base), 0,
		       check_table(POINTER(tables[i])));

	while (size--)
		stray += copy[size] != 0;
	CHECK_EQ(stray, 0);
	munmap(copy, WORLD_ARENA);
}

TEST(arena_holds_names_tables_and_zeros)
{
	struct runtime original;
	int copy;

	soil_free_memory();
	start_world();
	fill_arena();
	check_arena();

	original = runtime;
	soil_free_memory();
	runtime = original;
	copy = SEND(CLONE, clone);
	adopt_runtime(copy, reply.clone.cookie);
	check_arena();
	stop_world();
}

/* All that one request makes the kernel show. */
struct transcript {
	struct call reply;
	char output[sizeof(sample_output)];
	__u64 digest;
};

static void transcribe(unsigned int number, char *arena,
		       struct transcript *transcript)
{
	struct kobjc_class_desc twin = class_desc(UNKNOWN, ROOT, "Base");
	struct kobjc_image_desc image = { .image = UNKNOWN,
					  .path = ADDRESS("twin"),
					  .classes = ADDRESS(&twin),
					  .class_count = 1 };
	int result;

	start_runtime_at(open_device(), arena, WORLD_ARENA);
	fill_world();
	CHECK_ERROR(map_call(&image, 1), 0);
	memset(sample_output, 0, sizeof(sample_output));

	result = send_call(sample(number));
	CHECK(result >= 0);
	if (result > 0) {
		reply.clone.cookie = 0;
		close(result);
	}
	/* Cookies are random. */
	reply.header.cookie = 0;
	transcript->reply = reply;
	memcpy(transcript->output, sample_output, sizeof(sample_output));
	transcript->digest = take_snapshot().digest;
}

/* Two runtimes that live at once share no kernel address. */
TEST(replies_depend_on_the_requests_alone)
{
	char *arena = map_pages(WORLD_ARENA, PROT_NONE, MAP_PRIVATE);
	static struct transcript first, second;

	soil_free_memory();
	for (unsigned int number = 1; number <= LAST_COMMAND; number++) {
		int first_fd;

		transcribe(number, arena, &first);
		first_fd = runtime.fd;
		transcribe(number, arena, &second);

		check_that(CHECK_HERE,
			   !memcmp(&first.reply.header, &second.reply.header,
				   first.reply.header.size) &&
				   !memcmp(first.output, second.output,
					   sizeof(first.output)) &&
				   first.digest == second.digest,
			   "%s gave two answers", first.reply.name);
		close(first_fd);
		stop_world();
	}
}

static bool ends_in_zeros(const char *text, size_t size)
{
	for (size_t i = strnlen(text, size); i < size; i++)
		if (text[i])
			return false;
	return !text[size - 1];
}

TEST(texts_are_padded_with_zeros)
{
	const struct kobjc_record *record;
	char *records;
	size_t size;

	soil_free_memory();
	start_world();
	CHECK_ERROR(CALL(DUPLICATE, duplicate, .original = LEAF, .cls = FRESH,
			 .name = ADDRESS("Base")),
		    0);
	CHECK_ERROR(CALL(NOTICE, notice), 0);
	CHECK_STR(reply.notice.name, "Base");
	CHECK(ends_in_zeros(reply.notice.name, KOBJC_NOTICE_TEXT_SIZE));
	CHECK(ends_in_zeros(reply.notice.detail, KOBJC_NOTICE_TEXT_SIZE));

	records = inspect(0, &size);
	for (size_t at = 0; at < size; at += record->size) {
		record = (void *)(records + at);
		CHECK(ends_in_zeros(records + at + record->text,
				    record->size - record->text));
	}
	free(records);
	stop_world();
}
