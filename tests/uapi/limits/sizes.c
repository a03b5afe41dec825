// SPDX-License-Identifier: MIT
/*
 * Each limit, reached and then exceeded by one. The values are those of
 * Documentation/limits.rst, so lowering one in the module fails here.
 */

#include "bulk.h"
#include "snapshot.h"
#include "system.h"
#include "world.h"

#define MAX_NAME 4096
#define MAX_IMAGES 8192
#define MAX_CLASSES (1 << 20)
#define MAX_CATEGORIES (1 << 18)
#define MAX_SELECTORS (1 << 22)
#define MAX_REFERENCES (1 << 24)
#define MAX_METHODS 65536
#define MAX_IVARS 65536
#define MAX_ADDITIONS 65536
#define MAX_DEPTH 2048
#define MAX_INSTANCE_SIZE (1 << 30)
#define MAX_ARENA (2048 * MIB)
#define MAX_RECORDS (256 * MIB)

static void start(void)
{
	start_runtime(open_device(), LARGE_ARENA);
	fill_world();
}

static void finish(void)
{
	check_world();
	stop_world();
}

static __u64 class_named(const char *name)
{
	CHECK_ERROR(CALL(GET_CLASS, get_class,
			 .header.flags = KOBJC_GET_CLASS_BY_NAME,
			 .subject = ADDRESS(name)),
		    0);
	return reply.get_class.info.cls;
}

static struct call class_call(const struct kobjc_class_desc *desc)
{
	return image_call((struct kobjc_image_desc){ .classes = ADDRESS(desc),
						     .class_count = 1 });
}

TEST(two_hundred_thousand_classes)
{
	const long count = 200000;
	long realized;

	start();
	CHECK_ERROR(siblings_call(0, count, LEAF), 0);
	CHECK_ERROR(CALL(LIST, list, .kind = KOBJC_LIST_CLASSES), 0);
	realized = count_of("realized");
	CHECK(realized > count && reply.list.count > count);

	for (long i = count - 1; i >= 0; i -= 997) {
		char name[32];

		snprintf(name, sizeof(name), "C%ld", i);
		CHECK_EQ(class_named(name), NUMBERED(i));
		CHECK_EQ(imp_of(NUMBERED(i), "other"), BASE_OTHER);
	}

	/* A change reaches all of them. */
	CHECK_ERROR(plugin_call(), 0);
	for (long i = count - 1; i >= 0; i -= 997)
		CHECK_EQ(imp_of(NUMBERED(i), "other"), PLUGIN_OTHER);
	stop_world();
}

TEST(a_million_selectors)
{
	const long count = 1000000;
	long before, wrong = 0;

	start();
	before = count_of("selectors");
	REQUIRE(!send_call(selectors_call(0, count)));
	CHECK_EQ(count_of("selectors"), before + count);

	for (long i = 0; i < count; i++) {
		const char *name = POINTER(selector_refs[i]);

		wrong += (size_t)(name - runtime.arena) >= LARGE_ARENA ||
			 name[0] != 's' || strtol(name + 1, NULL, 10) != i;
	}
	CHECK_EQ(wrong, 0);
	CHECK_EQ(selector("s0"), selector_refs[0]);
	CHECK_EQ(selector("s999999"), selector_refs[count - 1]);
	finish();
}

TEST(names)
{
	char *name = strdup(long_name(MAX_NAME, 0));
	const char *too_long;

	start();
	CHECK_EQ(strlen(name), MAX_NAME);
	CHECK_STR(POINTER(selector(name)), name);
	CHECK(selector(name) != selector(long_name(MAX_NAME, 1)));

	plugin.image.path = ADDRESS(name);
	plugin.classes[1] = class_desc(GUEST_CHILD, ROOT, name);
	plugin.categories[0].name = ADDRESS(name);
	plugin.methods[2].name = ADDRESS(name);
	CHECK_ERROR(plugin_call(), 0);
	CHECK_EQ(class_named(name), GUEST_CHILD);
	CHECK_EQ(imp_of(LEAF, name), PLUGIN_OTHER);

	too_long = long_name(MAX_NAME + 1, 0);
	EXCEEDS(CALL(GET_SELECTOR, get_selector, .name = ADDRESS(too_long)),
		NAME, MAX_NAME);
	EXCEEDS(pair_call(FRESH, ROOT, too_long), NAME, MAX_NAME);
	free(name);
	finish();
}

TEST(depth)
{
	/* Root and Base are the first two levels. */
	const long count = MAX_DEPTH - 2;
	const __u64 deepest = NUMBERED(count - 1);

	start();
	EXCEEDS(chain_call(0, 2 * MAX_DEPTH, 0), DEPTH, MAX_DEPTH);
	CHECK_ERROR(chain_call(0, count, BASE), 0);
	CHECK_EQ(imp_of(deepest, "value"), BASE_VALUE);
	CHECK_EQ(imp_of(META(deepest), "value"), FORWARD_IMP);

	EXCEEDS(pair_call(FRESH, deepest, "Deeper"), DEPTH, MAX_DEPTH);
	EXCEEDS(CALL(SET_SUPERCLASS, set_superclass, .cls = MADE,
		     .superclass = deepest),
		DEPTH, MAX_DEPTH);
	EXCEEDS(CALL(SET_SUPERCLASS, set_superclass, .cls = NUMBERED(0),
		     .superclass = LEAF),
		DEPTH, MAX_DEPTH);

	/* Below a realized class, the depth is not known until the first use. */
	CHECK_ERROR(siblings_call(count, 1, deepest), 0);
	EXCEEDS(lookup_call(NUMBERED(count), "value", 0), DEPTH, MAX_DEPTH);
	finish();
}

TEST(images)
{
	static struct kobjc_image_desc images[MAX_IMAGES - 1];

	start();
	for (size_t i = 0; i < ARRAY_SIZE(images); i++)
		images[i] = (struct kobjc_image_desc){ .image = NUMBERED(i),
						       .path = ADDRESS("") };
	CHECK_ERROR(map_call(images, ARRAY_SIZE(images)), 0);
	CHECK_EQ(count_of("images"), MAX_IMAGES);
	EXCEEDS(plugin_call(), IMAGES, MAX_IMAGES);
	check_world();

	CHECK_ERROR(CALL(UNMAP_IMAGE, unmap_image, .image = NUMBERED(0)), 0);
	check_plugin_maps();
	stop_world();
}

static struct call categories_call(struct kobjc_category_desc *descs,
				   long count)
{
	return image_call((struct kobjc_image_desc){
		.categories = ADDRESS(descs), .category_count = count });
}

TEST(categories)
{
	static struct kobjc_category_desc descs[1024];
	long room;

	start();
	for (size_t i = 0; i < ARRAY_SIZE(descs); i++)
		descs[i] = (struct kobjc_category_desc){
			.category = NUMBERED(i),
			.cls = LAZY,
			.name = ADDRESS("Many"),
			.lists.protocols = 1,
		};
	while ((room = MAX_CATEGORIES - count_of("categories")))
		REQUIRE(!send_call(
			categories_call(descs, room < 1024 ? room : 1024)));

	CHECK_ERROR(categories_call(descs, 1), E2BIG);
	CHECK_EQ(reply.header.limit, KOBJC_LIMIT_CATEGORIES);
	CHECK_EQ(reply.header.culprit, MAX_CATEGORIES);
	CHECK_EQ(imp_of(LAZY, "value"), LAZY_VALUE);
	finish();
}

TEST(methods)
{
	static struct kobjc_method methods[MAX_METHODS];
	struct kobjc_class_desc desc = class_desc(FRESH, ROOT, "Wide");

	start();
	REQUIRE(!send_call(selectors_call(0, MAX_METHODS)));
	for (size_t i = 0; i < MAX_METHODS; i++)
		methods[i] = (struct kobjc_method){ .name = selector_refs[i],
						    .imp = NUMBERED(i) };
	desc.lists.methods = ADDRESS(methods);
	desc.lists.method_count = MAX_METHODS + 1;
	EXCEEDS(class_call(&desc), METHODS, MAX_METHODS);

	desc.lists.method_count = MAX_METHODS;
	CHECK_ERROR(class_call(&desc), 0);
	CHECK_EQ(imp_of(FRESH, "s0"), NUMBERED(0));
	CHECK_EQ(imp_of(FRESH, "s65535"), NUMBERED(65535));
	finish();
}

/* The runtime holds the name once, and each record would repeat it. */
TEST(records)
{
	static struct kobjc_method methods[MAX_METHODS];
	struct kobjc_class_desc desc = class_desc(FRESH, ROOT, "Wordy");
	const char *name = long_name(MAX_NAME, 0);

	start();
	for (size_t i = 0; i < MAX_METHODS; i++)
		methods[i].name = ADDRESS(name);
	desc.lists.methods = ADDRESS(methods);
	desc.lists.method_count = MAX_METHODS;
	CHECK_ERROR(class_call(&desc), 0);
	CHECK_EQ(class_named("Wordy"), FRESH);

	CHECK_ERROR(CALL(INSPECT, inspect, .cls = FRESH, .size = UINT32_MAX),
		    E2BIG);
	CHECK_EQ(reply.header.limit, KOBJC_LIMIT_RECORDS);
	CHECK_EQ(reply.header.culprit, MAX_RECORDS);
	finish();
}

TEST(ivars)
{
	static struct kobjc_ivar ivars[MAX_IVARS];

	start();
	for (size_t i = 0; i < MAX_IVARS; i++)
		ivars[i] = plugin.ivar;
	plugin.classes[0].ivars = ADDRESS(ivars);
	plugin.classes[0].ivar_count = MAX_IVARS + 1;
	EXCEEDS(plugin_call(), IVARS, MAX_IVARS);

	plugin.classes[0].ivar_count = MAX_IVARS;
	CHECK_ERROR(plugin_call(), 0);
	CHECK_ERROR(CALL(SLIDE, slide, .cls = GUEST), 0);
	CHECK_EQ(reply.slide.count, MAX_IVARS);
	stop_world();
}

TEST(additions)
{
	struct call add =
		CALL(ADD_LISTS, add_lists, .cls = LEAF, .protocols = 1);

	start();
	for (long i = 0; i < MAX_ADDITIONS; i++)
		REQUIRE(!send_call(add));
	EXCEEDS(add, ADDITIONS, MAX_ADDITIONS);
	EXCEEDS(CALL(ADD_METHOD, add_method, .cls = LEAF,
		     .selector = selector("other"), .method = NEW_METHOD),
		ADDITIONS, MAX_ADDITIONS);

	add.add_lists.cls = META(LEAF);
	CHECK_ERROR(add, 0);
	finish();
}

TEST(instance_size)
{
	struct call end = CALL(REGISTER_PAIR, register_pair, .cls = BUILDING,
			       .instance_size = MAX_INSTANCE_SIZE + 1);

	start();
	EXCEEDS(end, INSTANCE_SIZE, MAX_INSTANCE_SIZE);
	end.register_pair.instance_size--;
	CHECK_ERROR(end, 0);

	plugin.classes[1].instance_size = MAX_INSTANCE_SIZE + 1;
	EXCEEDS(plugin_call(), INSTANCE_SIZE, MAX_INSTANCE_SIZE);

	/* It slides by eight bytes. */
	reset_plugin();
	plugin.classes[0].instance_size = MAX_INSTANCE_SIZE - 7;
	EXCEEDS(plugin_call(), INSTANCE_SIZE, MAX_INSTANCE_SIZE);
	plugin.classes[0].instance_size--;
	CHECK_ERROR(plugin_call(), 0);
	CHECK_EQ(class_record(GUEST).instance_size, MAX_INSTANCE_SIZE);
	stop_world();
}

TEST(largest_arena)
{
	runtime.fd = open_device();
	CHECK_ERROR(create_call(POINTER(MIB), MAX_ARENA + KOBJC_ARENA_GRANULE),
		    E2BIG);
	CHECK_EQ(reply.header.limit, KOBJC_LIMIT_ARENA);
	CHECK_EQ(reply.header.culprit, MAX_ARENA);

	start_runtime(runtime.fd, MAX_ARENA);
	fill_world();
	finish();
}

TEST(full_arena_refuses_selectors_and_sends_uncached)
{
	const long count = 1500;
	unsigned int added = 0;
	long uncached = 0;

	start_world();
	while (!SEND(GET_SELECTOR, get_selector,
		     .name = ADDRESS(long_name(MAX_NAME, added))))
		added++;
	EXCEEDS(reply, ARENA, WORLD_ARENA);
	CHECK(added * MAX_NAME > WORLD_ARENA / 4);

	CHECK_ERROR(siblings_call(0, count, LEAF), 0);
	for (long i = 0; i < count; i++) {
		CHECK_EQ(imp_of(NUMBERED(i), "value"), LEAF_VALUE);
		if (!reply.lookup.table) {
			CHECK_EQ(reply.header.status, KOBJC_STATUS_NO_ROOM);
			CHECK_EQ(reply.header.limit, KOBJC_LIMIT_ARENA);
			uncached++;
		}
	}
	CHECK(uncached > 0);
	finish();
}

/* The arrays are not there, so these are refused before any is read. */
TEST(counts_are_refused_at_once)
{
	start();
	EXCEEDS(map_call(NULL, MAX_IMAGES + 1), IMAGES, MAX_IMAGES);
	EXCEEDS(image_call((struct kobjc_image_desc){
			.class_count = MAX_CLASSES + 1 }),
		CLASSES, MAX_CLASSES);
	EXCEEDS(categories_call(NULL, MAX_CATEGORIES + 1), CATEGORIES,
		MAX_CATEGORIES);
	EXCEEDS(image_call((struct kobjc_image_desc){
			.selector_ref_count = MAX_REFERENCES + 1 }),
		REFERENCES, MAX_REFERENCES);
	finish();
}

TEST(classes)
{
	if (!at_full_scale())
		return;

	start();
	CHECK_ERROR(siblings_call(0, MAX_CLASSES - count_of("classes"), LEAF),
		    0);
	EXCEEDS(pair_call(FRESH, ROOT, "Fresh"), CLASSES, MAX_CLASSES);
	EXCEEDS(plugin_call(), CLASSES, MAX_CLASSES);
	CHECK_EQ(imp_of(NUMBERED(1000000), "value"), LEAF_VALUE);

	CHECK_ERROR(CALL(DISPOSE_PAIR, subject, .cls = MADE), 0);
	CHECK_ERROR(pair_call(FRESH, ROOT, "Fresh"), 0);
	finish();
}

TEST(selectors)
{
	if (!at_full_scale())
		return;

	start();
	CHECK_ERROR(selectors_call(0, MAX_SELECTORS - count_of("selectors")),
		    0);
	EXCEEDS(CALL(GET_SELECTOR, get_selector, .name = ADDRESS("oneMore")),
		SELECTORS, MAX_SELECTORS);
	finish();
}

TEST(references)
{
	static __u64 refs[MAX_REFERENCES];

	if (!at_full_scale())
		return;

	start();
	for (size_t i = 0; i < MAX_REFERENCES; i++)
		refs[i] = ADDRESS("value");
	CHECK_ERROR(image_call((struct kobjc_image_desc){
			    .selector_refs = ADDRESS(refs),
			    .selector_ref_count = MAX_REFERENCES }),
		    0);
	CHECK_EQ(refs[MAX_REFERENCES - 1], selector("value"));
	finish();
}
