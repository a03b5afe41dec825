// SPDX-License-Identifier: MIT
/*
 * What each image's constructor and destructor do. The library is an image too,
 * and its constructor, which runs before any other, starts the runtime.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include "kernel/device.h"
#include "kernel/fork.h"
#include "kernel/options.h"
#include "kernel/report.h"
#include "kernel/request.h"
#include "load.h"
#include "map.h"
#include "object/lifetime.h"
#include "reflect/class.h"
#include "reflect/listener.h"
#include "send/send.h"

/* Registered after the library's other handlers, so that it locks first. */
static void watch_forks(void)
{
	if (pthread_atfork(kobjc_lock_images, kobjc_unlock_images,
			   kobjc_unlock_images))
		kobjc_fatal("out of memory");
}

static void map_new_images(void)
{
	size_t count;
	struct kobjc_loaded_image *found = kobjc_discover_images(&count);

	for (size_t i = 0; i < count; i++) {
		const struct kobjc_image *image = found[i].image;

		if (kobjc_options[KOBJC_PRINT_IMAGES])
			kobjc_report(
				"IMAGES: mapping %s (%zu classes, %zu categories)",
				found[i].path, KOBJC_LENGTH(image->classes),
				KOBJC_LENGTH(image->categories));
	}
	kobjc_map_images(found, count);

	for (size_t i = 0; i < count; i++)
		found[i].image->state = KOBJC_IMAGE_MAPPED;
	kobjc_add_images(found, count);
	free(found);
}

/* A destructor would be too late for this, and cannot tell exit from dlclose. */
static void pin(const struct kobjc_image *image)
{
	const char *path = kobjc_object_at(image)->l_name;

	if (*path && !dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
		kobjc_fatal("cannot keep an image loaded: %s", dlerror());
}

static const char *class_name(void *cls)
{
	return class_getName(cls);
}

static void start_runtime(void)
{
	const struct kobjc_front_end front_end = {
		.miss_imp = (uintptr_t)kobjc_miss_marker,
		.forward_imp = (uintptr_t)kobjc_forward_marker,
		.nop_imp = (uintptr_t)kobjc_nop,
		.class_name = class_name,
		.slide_ivars = kobjc_class_slide_ivars,
	};

	kobjc_read_options();
	kobjc_measure_vector_state();
	kobjc_device_open(&front_end);
	kobjc_watch_forks();
}

__attribute__((visibility("default"))) void
kobjc_image_start(struct kobjc_image *image)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (!kobjc_arena) {
		start_runtime();
	} else {
		pthread_once(&once, watch_forks);
		if (!(image->flags & KOBJC_IMAGE_PLUGIN))
			pin(image);
	}

	kobjc_lock_images();
	if (image->state == KOBJC_IMAGE_NEW)
		map_new_images();
	if (image->state != KOBJC_IMAGE_MAPPED)
		kobjc_fatal(
			"cannot find the note of %s; was its .note.kobjc section removed?",
			kobjc_object_at(image)->l_name);
	kobjc_unlock_images();

	kobjc_announce_images();
	kobjc_load_image(image);
}

/* Leaves out a class that the dynamic loader has bound to another image's. */
static void visit_own_classes(const struct kobjc_image *image,
			      void (*function)(Class cls))
{
	for (Class *cls = image->classes.start; cls < image->classes.stop;
	     cls++) {
		if (kobjc_object_at(*cls) != kobjc_object_at(image))
			continue;
		function((*cls)->isa);
		function(*cls);
	}
}

static void forget_class_object(Class cls)
{
	kobjc_forget_object((id)cls);
}

__attribute__((visibility("default"))) void
kobjc_image_stop(struct kobjc_image *image)
{
	struct kobjc_unmap_image request = { .image = kobjc_address(image) };
	struct kobjc_loaded_image *found;

	/* This may release objects of the image's own classes. */
	visit_own_classes(image, forget_class_object);

	kobjc_lock_images();
	found = kobjc_image_at(image);
	if (found) {
		if (kobjc_options[KOBJC_PRINT_IMAGES])
			kobjc_report("IMAGES: unmapping %s", found->path);
		kobjc_request_or_die(UNMAP_IMAGE, &request, "unload an image");
		visit_own_classes(image, kobjc_class_retire);
		kobjc_remove_image(found);
	}
	image->state = KOBJC_IMAGE_UNMAPPED;
	kobjc_unlock_images();
}
