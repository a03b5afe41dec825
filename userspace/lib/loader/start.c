// SPDX-License-Identifier: MIT
/*
 * What each image's constructor and destructor do. The library is an image too,
 * and its constructor, which runs before any other, starts the runtime.
 *
 * Lock order: the dynamic loader's lock, the image lock, then the lock of
 * dl_iterate_phdr() and all others of the library's.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/device.h"
#include "kernel/fork.h"
#include "kernel/options.h"
#include "kernel/report.h"
#include "kernel/request.h"
#include "load.h"
#include "map.h"
#include "object/lifetime.h"
#include "send/class.h"
#include "send/send.h"

static pthread_mutex_t image_lock = PTHREAD_MUTEX_INITIALIZER;
/* Under the image lock, as is the state of each image. */
static struct kobjc_found_image *images;
static size_t image_count;

static void lock_images(void)
{
	pthread_mutex_lock(&image_lock);
}

static void unlock_images(void)
{
	pthread_mutex_unlock(&image_lock);
}

/* Registered after the library's other handlers, so that it locks first. */
static void watch_forks(void)
{
	if (pthread_atfork(lock_images, unlock_images, unlock_images))
		kobjc_fatal("out of memory");
}

static const struct link_map *object_at(const void *address)
{
	struct dl_find_object found;

	return _dl_find_object((void *)address, &found) ? NULL :
							  found.dlfo_link_map;
}

/* The caller holds the image lock. */
static struct kobjc_found_image *find(const struct link_map *object)
{
	for (size_t i = 0; i < image_count; i++)
		if (images[i].object == object)
			return &images[i];
	return NULL;
}

struct kobjc_loaded_image *kobjc_copy_images(size_t *count)
{
	struct kobjc_loaded_image *copy;

	lock_images();
	*count = image_count;
	copy = kobjc_must(calloc(image_count, sizeof(*copy)));
	for (size_t i = 0; i < image_count; i++)
		copy[i] = images[i].loaded;
	unlock_images();
	return copy;
}

const char *kobjc_image_path(const void *address)
{
	const struct link_map *object = object_at(address);
	const struct kobjc_found_image *found;
	const char *path;

	lock_images();
	found = find(object);
	path = found ? found->loaded.path : NULL;
	unlock_images();
	return path;
}

static void map_new_images(void)
{
	size_t count;
	struct kobjc_found_image *found = kobjc_discover_images(&count);

	for (size_t i = 0; i < count; i++) {
		const struct kobjc_image *image = found[i].loaded.image;

		if (kobjc_options[KOBJC_PRINT_IMAGES])
			kobjc_report(
				"IMAGES: mapping %s (%zu classes, %zu categories)",
				found[i].loaded.path,
				KOBJC_LENGTH(image->classes),
				KOBJC_LENGTH(image->categories));
	}
	kobjc_map_images(found, count);

	images = kobjc_must(
		reallocarray(images, image_count + count, sizeof(*images)));
	for (size_t i = 0; i < count; i++) {
		found[i].loaded.image->state = KOBJC_IMAGE_MAPPED;
		images[image_count++] = found[i];
	}
	free(found);
}

/* A destructor would be too late for this, and cannot tell exit from dlclose. */
static void pin(const struct kobjc_image *image)
{
	const char *path = object_at(image)->l_name;

	if (*path && !dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
		kobjc_fatal("cannot keep an image loaded: %s", dlerror());
}

static void start_runtime(void)
{
	kobjc_read_options();
	kobjc_measure_vector_state();
	kobjc_device_open();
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

	lock_images();
	if (image->state == KOBJC_IMAGE_NEW)
		map_new_images();
	if (image->state != KOBJC_IMAGE_MAPPED)
		kobjc_fatal(
			"cannot find the note of %s; was its .note.kobjc section removed?",
			object_at(image)->l_name);
	unlock_images();

	kobjc_announce_images();
	kobjc_load_image(image);
}

/* Leaves out a class that the dynamic loader has bound to another image's. */
static void visit_own_classes(const struct kobjc_image *image,
			      void (*function)(Class cls))
{
	for (Class *cls = image->classes.start; cls < image->classes.stop;
	     cls++) {
		if (object_at(*cls) != object_at(image))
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
	struct kobjc_found_image *found;

	/* This may release objects of the image's own classes. */
	visit_own_classes(image, forget_class_object);

	lock_images();
	found = find(object_at(image));
	if (found) {
		if (kobjc_options[KOBJC_PRINT_IMAGES])
			kobjc_report("IMAGES: unmapping %s",
				     found->loaded.path);
		kobjc_request_or_die(UNMAP_IMAGE, &request, "unload an image");
		visit_own_classes(image, kobjc_class_retire);
		image_count--;
		memmove(found, found + 1,
			(images + image_count - found) * sizeof(*found));
	}
	image->state = KOBJC_IMAGE_UNMAPPED;
	unlock_images();
}
