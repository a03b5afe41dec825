// SPDX-License-Identifier: MIT
/* Describing selectors, classes and categories to the kernel. */

#include <stdlib.h>
#include <string.h>

#include "core/base/options.h"
#include "core/kernel/arena.h"
#include "core/kernel/request.h"
#include "core/kernel/selector.h"
#include "core/kernel/startup.h"
#include "gnu/class/class.h"
#include "map.h"

/* From before there was a runtime, under the lock of starting one. */
static struct kobjc_vector early_batches;

/* What has waited for a class may be from another binary than that class. */
static void switch_to(struct kobjc_batch *batch,
		      const struct kobjc_binary *binary)
{
	if (batch->binary != binary)
		kobjc_batch_send(batch);
	batch->binary = binary;
}

/* An array is full when its count is zero or a power of two. */
static void *make_room(void *array, uint32_t count, size_t size)
{
	return count & (count - 1) ?
		       array :
		       kobjc_must(reallocarray(array, 2 * (size_t)count ?: 1,
					       size));
}

static struct kobjc_lists_desc describe(const struct kobjc_method_list *list)
{
	return (struct kobjc_lists_desc){
		.methods = list ? kobjc_address(list->methods) : 0,
		.method_count = list ? list->count : 0,
	};
}

/* Returns whether @class_methods have a +load, and if so marks @cls. */
static bool note_load(Class cls, const struct kobjc_method_list *class_methods)
{
	for (int i = 0; class_methods && i < class_methods->count; i++) {
		if (!strcmp(class_methods->methods[i].name, "load")) {
			kobjc_class_mark(cls, KOBJC_INFO_HAS_LOAD);
			return true;
		}
	}
	return false;
}

void kobjc_batch_add_selectors(struct kobjc_batch *batch,
			       struct objc_selector *table,
			       const struct kobjc_binary *binary)
{
	switch_to(batch, binary);
	for (struct objc_selector *sel = table; sel && sel->name; sel++)
		if (!kobjc_selector_enter_known(sel))
			kobjc_vector_add(&batch->selectors, sel);
}

void kobjc_batch_add_class(struct kobjc_batch *batch, Class cls,
			   const struct kobjc_binary *binary)
{
	switch_to(batch, binary);
	batch->classes = make_room(batch->classes, batch->class_count,
				   sizeof(*batch->classes));
	batch->classes[batch->class_count++] = (struct kobjc_class_desc){
		.cls = kobjc_address(cls),
		.metaclass = kobjc_address(cls->peer),
		.superclass = kobjc_address(cls->superclass),
		.name = kobjc_address(cls->name),
		.flags = cls->superclass ? 0 : KOBJC_CLASS_ROOT,
		.instance_start = cls->instance_size,
		.instance_size = cls->instance_size,
		.lists = describe(cls->methods),
		.meta_lists = describe(cls->peer->methods),
	};
	if (note_load(cls, cls->peer->methods))
		kobjc_vector_add(&batch->nonlazy_classes, cls);
}

void kobjc_batch_add_category(struct kobjc_batch *batch,
			      const struct objc_category *category, Class cls,
			      const struct kobjc_binary *binary)
{
	bool has_load = note_load(cls, category->class_methods);

	switch_to(batch, binary);
	batch->categories = make_room(batch->categories, batch->category_count,
				      sizeof(*batch->categories));
	batch->categories[batch->category_count++] =
		(struct kobjc_category_desc){
			.category = kobjc_address(category),
			.cls = kobjc_address(cls),
			.name = kobjc_address(category->name),
			.flags = has_load ? KOBJC_CATEGORY_NONLAZY : 0,
			.lists = describe(category->instance_methods),
			.meta_lists = describe(category->class_methods),
		};
}

/* The kernel replaces each of the @names with its own copy. */
static void map_image(const struct kobjc_batch *batch, const char **names)
{
	struct kobjc_image_desc image = {
		.image = kobjc_address(batch->binary),
		.path = kobjc_address(batch->binary->path),
		.selector_refs = kobjc_address((void *)names),
		.classes = kobjc_address(batch->classes),
		.nonlazy_classes =
			kobjc_address((void *)batch->nonlazy_classes.items),
		.categories = kobjc_address(batch->categories),
		.selector_ref_count = batch->selectors.count,
		.class_count = batch->class_count,
		.nonlazy_class_count = batch->nonlazy_classes.count,
		.category_count = batch->category_count,
	};
	struct kobjc_map_images request = {
		.header.flags = KOBJC_MAP_EXTEND,
		.images = kobjc_address(&image),
		.count = 1,
	};

	if (kobjc_options[KOBJC_PRINT_IMAGES] &&
	    (image.class_count || image.category_count))
		kobjc_report("IMAGES: mapping %s (%u classes, %u categories)",
			     batch->binary->path, image.class_count,
			     image.category_count);
	kobjc_request_or_die(MAP_IMAGES, &request, "register classes");
	kobjc_prefer_kept_selectors(names, image.selector_ref_count);
}

static void send(const struct kobjc_batch *batch,
		 void (*name_selector)(struct objc_selector *sel,
				       const char *name))
{
	struct objc_selector **selectors =
		(struct objc_selector **)batch->selectors.items;
	unsigned int count = batch->selectors.count;
	const char **names =
		(const char **)kobjc_must(calloc(count + 1, sizeof(*names)));

	for (unsigned int i = 0; i < count; i++)
		names[i] = selectors[i]->name;
	map_image(batch, names);
	for (unsigned int i = 0; i < count; i++)
		name_selector(selectors[i], names[i]);
	for (uint32_t i = 0; i < batch->class_count; i++)
		kobjc_class_mark_pair(kobjc_pointer(batch->classes[i].cls),
				      KOBJC_INFO_MAPPED);

	free((void *)names);
	free((void *)selectors);
	free((void *)batch->nonlazy_classes.items);
	free(batch->classes);
	free(batch->categories);
}

/* Returns false if there is a runtime to send it to. */
static bool keep_for_startup(const struct kobjc_batch *batch)
{
	bool is_early;

	kobjc_startup_lock();
	is_early = !kobjc_arena_exists();
	if (is_early)
		kobjc_vector_add(&early_batches,
				 memcpy(kobjc_must(malloc(sizeof(*batch))),
					batch, sizeof(*batch)));
	kobjc_startup_unlock();
	return is_early;
}

void kobjc_batch_send(struct kobjc_batch *batch)
{
	if (!batch->selectors.count && !batch->class_count &&
	    !batch->category_count)
		return;
	if (kobjc_arena_exists() || !keep_for_startup(batch))
		send(batch, kobjc_selector_enter_new);
	*batch = (struct kobjc_batch){};
}

/* Without the table lock, their selectors cannot be entered in the table. */
void kobjc_send_early_batches(void)
{
	for (unsigned int i = 0; i < early_batches.count; i++) {
		send(early_batches.items[i], kobjc_selector_set_name);
		free((void *)early_batches.items[i]);
	}
}
