// SPDX-License-Identifier: MIT
/*
 * Telling the kernel about modules. There is one for each source file, and a
 * request for each would cost a large library hundreds. So they are queued until
 * something needs the kernel. Until then their selectors are not the kernel's,
 * so every send from their code misses, and that is such a need.
 */

#include <stdlib.h>

#include "core/base/options.h"
#include "core/base/report.h"
#include "core/kernel/request.h"
#include "gnu/class/class.h"
#include "gnu/thread/lock.h"
#include "map.h"

/* One request. Images take consecutive parts of each array. */
struct batch {
	struct kobjc_image_desc *images;
	struct kobjc_class_desc *classes;
	struct kobjc_category_desc *categories;
	uint64_t *nonlazy;
	uint32_t image_count, class_count, nonlazy_count, category_count;
};

/* In the order that they came, which for categories decides who wins. */
static struct kobjc_definition *definitions;
static size_t definition_count, definition_room;

static const struct kobjc_binary *latest_binary;

/* Consecutive methods of one class. They are older than any queued definition. */
static struct kobjc_add_methods additions;

/* Read without the lock. */
static bool has_queued;

static void note_queued(const struct kobjc_binary *binary)
{
	latest_binary = binary;
	__atomic_store_n(&has_queued, true, __ATOMIC_RELAXED);
}

void kobjc_queue_selectors(struct objc_selector *sel,
			   const struct kobjc_binary *binary)
{
	if (sel)
		kobjc_selectors_enter(sel);
	note_queued(binary);
}

void kobjc_queue_definition(const struct kobjc_definition *definition)
{
	if (definition_count == definition_room) {
		definition_room = 2 * definition_room + 16;
		definitions = kobjc_must(reallocarray(
			definitions, definition_room, sizeof(*definitions)));
	}
	definitions[definition_count++] = *definition;
	note_queued(definition->binary);
}

static struct kobjc_lists_desc describe_methods(struct kobjc_method_list *list)
{
	return (struct kobjc_lists_desc){
		.methods = list ? kobjc_address(list->methods) : 0,
		.method_count = list ? list->count : 0,
	};
}

static struct kobjc_class_desc
describe_class(const struct kobjc_definition *definition)
{
	Class cls = definition->cls;

	return (struct kobjc_class_desc){
		.cls = kobjc_address(cls),
		.metaclass = kobjc_address(cls->isa),
		.superclass = kobjc_address(cls->superclass),
		.name = kobjc_address(cls->name),
		.flags = cls->superclass ? 0 : KOBJC_CLASS_ROOT,
		.instance_start = cls->instance_size,
		.instance_size = cls->instance_size,
		.lists = describe_methods(definition->instance_methods),
		.meta_lists = describe_methods(definition->class_methods),
	};
}

static struct kobjc_category_desc
describe_category(const struct kobjc_definition *definition)
{
	const struct objc_category *category = definition->category;

	return (struct kobjc_category_desc){
		.category = kobjc_address(category),
		.cls = kobjc_address(definition->cls),
		.name = kobjc_address(category->name),
		.flags = definition->load ? KOBJC_CATEGORY_NONLAZY : 0,
		.lists = describe_methods(definition->instance_methods),
		.meta_lists = describe_methods(definition->class_methods),
	};
}

/* To the kernel, an image is a run of definitions from one binary. */
static struct kobjc_image_desc *image_for(struct batch *batch,
					  const struct kobjc_binary *binary)
{
	static uint64_t images_so_far;
	struct kobjc_image_desc *image = batch->images + batch->image_count;

	if (batch->image_count && image[-1].path == kobjc_address(binary->path))
		return &image[-1];

	batch->image_count++;
	*image = (struct kobjc_image_desc){
		.image = ++images_so_far,
		.path = kobjc_address(binary->path),
		.classes = kobjc_address(batch->classes + batch->class_count),
		.nonlazy_classes =
			kobjc_address(batch->nonlazy + batch->nonlazy_count),
		.categories = kobjc_address(batch->categories +
					    batch->category_count),
	};
	return image;
}

static void add_definition(struct batch *batch,
			   const struct kobjc_definition *each)
{
	struct kobjc_image_desc *image = image_for(batch, each->binary);

	if (each->category) {
		batch->categories[batch->category_count++] =
			describe_category(each);
		image->category_count++;
		return;
	}
	batch->classes[batch->class_count++] = describe_class(each);
	image->class_count++;
	if (each->load) {
		batch->nonlazy[batch->nonlazy_count++] =
			kobjc_address(each->cls);
		image->nonlazy_class_count++;
	}
}

/* Takes the definitions whose classes have all their ancestors. */
static struct batch take_batch(void)
{
	size_t room = definition_count + 1, left = 0;
	struct batch batch = {
		.images = kobjc_must(malloc(room * sizeof(*batch.images))),
		.classes = kobjc_must(malloc(room * sizeof(*batch.classes))),
		.categories =
			kobjc_must(malloc(room * sizeof(*batch.categories))),
		.nonlazy = kobjc_must(malloc(room * sizeof(*batch.nonlazy))),
	};

	for (size_t i = 0; i < definition_count; i++) {
		if (kobjc_class_link(definitions[i].cls))
			definitions[left++] = definitions[i];
		else
			add_definition(&batch, &definitions[i]);
	}
	definition_count = left;
	return batch;
}

static void report_images(const struct batch *batch)
{
	for (uint32_t i = 0; i < batch->image_count; i++)
		kobjc_report("IMAGES: mapping %s (%u classes, %u categories)",
			     (const char *)kobjc_pointer(batch->images[i].path),
			     batch->images[i].class_count,
			     batch->images[i].category_count);
}

static void send_additions(void)
{
	if (additions.count)
		kobjc_request_or_die(ADD_METHODS, &additions, "add methods");
	additions.count = 0;
}

void kobjc_map_queued(void)
{
	struct kobjc_map_images request = {};
	struct batch batch;
	uint32_t name_count;
	const char **names;

	if (!has_queued)
		return;

	send_additions();
	batch = take_batch();
	names = kobjc_copy_new_names(&name_count);
	if (name_count) {
		struct kobjc_image_desc *image =
			image_for(&batch, latest_binary);

		image->selector_refs = kobjc_address((void *)names);
		image->selector_ref_count = name_count;
	}
	if (kobjc_options[KOBJC_PRINT_IMAGES])
		report_images(&batch);

	request.images = kobjc_address(batch.images);
	request.count = batch.image_count;
	if (request.count)
		kobjc_request_or_die(MAP_IMAGES, &request, "register classes");
	kobjc_store_new_names(names);
	__atomic_store_n(&has_queued, false, __ATOMIC_RELEASE);

	free((void *)names);
	free(batch.images);
	free(batch.classes);
	free(batch.categories);
	free(batch.nonlazy);
}

/* A framework copies one class's methods to another, dozens in a row. */
void kobjc_queue_method(Class cls, Method method)
{
	Method next =
		(Method)kobjc_pointer(additions.methods) + additions.count;

	if (!additions.count || method != next || definition_count) {
		kobjc_map_queued();
		additions.cls = kobjc_address(cls);
		additions.methods = kobjc_address(method);
	}
	additions.count++;
	__atomic_store_n(&has_queued, true, __ATOMIC_RELAXED);
}

void kobjc_require_ancestors(Class cls)
{
	const char *absent = kobjc_class_link(cls);

	if (absent)
		kobjc_fatal(
			"cannot use class %s: its ancestor %s is not loaded",
			cls->name, absent);
}

static void map_for(Class cls, SEL sel)
{
	KOBJC_HOLD(kobjc_table_lock);
	kobjc_require_ancestors(cls);
	kobjc_map_queued();
	if (sel && !kobjc_name_is_unique(sel->name))
		kobjc_selector_make_unique(sel);
}

uintptr_t kobjc_prepare_request(Class cls, SEL sel)
{
	if (__atomic_load_n(&has_queued, __ATOMIC_ACQUIRE) ||
	    !kobjc_class_is(cls, KOBJC_INFO_LINKED) ||
	    (sel && !kobjc_name_is_unique(kobjc_selector_name(sel))))
		map_for(cls, sel);
	return sel ? kobjc_address(kobjc_selector_name(sel)) : 0;
}
