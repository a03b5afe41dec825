// SPDX-License-Identifier: MIT
/*
 * What each image's constructor does. The library is an image too, and its
 * constructor runs before any other.
 */

#include <pthread.h>
#include <stdlib.h>

#include "apple/gnustep/gnustep.h"
#include "apple/object/heap.h"
#include "apple/object/plain.h"
#include "apple/object/stripe.h"
#include "apple/reflect/foreign-blocks.h"
#include "apple/reflect/listener.h"
#include "apple/send/class.h"
#include "apple/send/lookup.h"
#include "apple/send/send.h"
#include "core/base/exclusive.h"
#include "core/base/object.h"
#include "core/base/options.h"
#include "core/base/report.h"
#include "core/kernel/device.h"
#include "core/kernel/fork.h"
#include "core/kernel/startup.h"
#include "load.h"
#include "map.h"
#include "pending.h"
#include "unify.h"

static struct kobjc_image *library;

/* A fork takes the locks in the reverse of this order. */
static void watch_forks(void)
{
	kobjc_watch_forks();
	kobjc_guard_stripes_across_fork();
	if (pthread_atfork(kobjc_lock_images, kobjc_unlock_images,
			   kobjc_unlock_images))
		kobjc_fatal("out of memory");
}

/* Every file that clang has compiled as Objective-C has image info, even so. */
static bool has_objc(const struct kobjc_image *image)
{
	return KOBJC_LENGTH(image->classes) ||
	       KOBJC_LENGTH(image->categories) ||
	       KOBJC_LENGTH(image->protocol_refs) ||
	       KOBJC_LENGTH(image->selector_refs) ||
	       KOBJC_LENGTH(image->class_refs);
}

/* Returns how many are left, in their order. */
static size_t keep_those_with_objc(struct kobjc_loaded_image *images,
				   size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if (has_objc(images[i].image))
			images[kept++] = images[i];
	return kept;
}

static void map_first_images(void)
{
	kobjc_map_pending_images();
	kobjc_adopt_foreign_blocks();
	kobjc_load_image(library);
}

static void add_new_images(struct kobjc_image *starting)
{
	size_t count;
	struct kobjc_loaded_image *found =
		kobjc_discover_images(kobjc_image_start, starting, &count);

	for (size_t i = 0; i < count; i++) {
		kobjc_merge_root_class(found[i].image);
		kobjc_unify_protocols(found[i].image);
		kobjc_add_image(&found[i]);
		found[i].image->state = KOBJC_IMAGE_LISTED;
	}
	count = keep_those_with_objc(found, count);

	if (starting == library) {
		kobjc_add_pending_images(found, count);
		if ((count > 1 || kobjc_blocks_lack_classes()) &&
		    kobjc_try_startup())
			kobjc_expect_early_selectors();
	} else if (count && kobjc_try_startup() &&
		   kobjc_add_pending_images(found, count)) {
		kobjc_expect_early_selectors();
	} else if (count) {
		kobjc_map_images(found, count);
	}
	kobjc_unlock_images();
	free(found);
}

/* Another thread may be mapping it. */
static bool is_new(const struct kobjc_image *image)
{
	enum kobjc_image_state state;

	kobjc_lock_images();
	state = image->state;
	kobjc_unlock_images();
	return state == KOBJC_IMAGE_NEW;
}

static const char *class_name(void *cls)
{
	return class_getName(cls);
}

static void start_library(struct kobjc_image *image)
{
	kobjc_front_end = (struct kobjc_front_end){
		.miss_imp = (uintptr_t)kobjc_miss_marker,
		.forward_imp = (uintptr_t)kobjc_forward_marker,
		.nop_imp = (uintptr_t)kobjc_nop,
		.plain_methods = kobjc_plain_methods,
		.plain_count = KOBJC_PLAIN_COUNT,
		.class_name = class_name,
		.set_table = kobjc_set_table,
		.slide_ivars = kobjc_class_slide_ivars,
	};
	kobjc_refuse_other_front_end();
	kobjc_read_options();
	kobjc_measure_vector_state();
	kobjc_heap_prepare();
	kobjc_defer_startup(map_first_images);
	watch_forks();

	library = image;
	add_new_images(image);
}

/*
 * A constructor cannot fail a dlopen(), so a host outlives the loading of a
 * library that it cannot use, unless that has code to run at once.
 */
static bool needs_runtime_at_once(const struct kobjc_image *image)
{
	return KOBJC_LENGTH(image->nonlazy_classes) ||
	       KOBJC_LENGTH(image->nonlazy_categories) ||
	       (has_objc(image) && !*kobjc_object_at(image)->l_name);
}

__attribute__((visibility("default"))) void
kobjc_image_start(struct kobjc_image *image)
{
	if (!library) {
		start_library(image);
		return;
	}

	if (!(image->flags & KOBJC_IMAGE_PLUGIN))
		kobjc_object_pin(&(struct kobjc_object){}, image);

	if (is_new(image))
		add_new_images(image);

	if (needs_runtime_at_once(image))
		kobjc_start_up();
	kobjc_announce_images();
	kobjc_announce_classes(image);
	kobjc_load_image(image);
}
