// SPDX-License-Identifier: MIT
/*
 * The list of mapped images.
 *
 * Lock order: the dynamic loader's lock, the image lock, then the lock of
 * dl_iterate_phdr() and all others of the library's.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "image-list.h"
#include "kernel/report.h"

static pthread_mutex_t image_lock = PTHREAD_MUTEX_INITIALIZER;
/* Under the image lock, as is the state of each image. */
static struct kobjc_loaded_image *images;
static size_t image_count;

void kobjc_lock_images(void)
{
	pthread_mutex_lock(&image_lock);
}

void kobjc_unlock_images(void)
{
	pthread_mutex_unlock(&image_lock);
}

const struct link_map *kobjc_object_at(const void *address)
{
	struct dl_find_object found;

	return _dl_find_object((void *)address, &found) ? NULL :
							  found.dlfo_link_map;
}

struct kobjc_loaded_image *kobjc_image_at(const void *address)
{
	const struct link_map *object = kobjc_object_at(address);

	for (size_t i = 0; i < image_count; i++)
		if (images[i].object == object)
			return &images[i];
	return NULL;
}

void kobjc_add_images(const struct kobjc_loaded_image *added, size_t count)
{
	images = kobjc_must(
		reallocarray(images, image_count + count, sizeof(*images)));
	memcpy(images + image_count, added, count * sizeof(*added));
	image_count += count;
}

void kobjc_remove_image(struct kobjc_loaded_image *image)
{
	image_count--;
	memmove(image, image + 1,
		(images + image_count - image) * sizeof(*image));
}

struct kobjc_loaded_image *kobjc_copy_images(size_t *count)
{
	struct kobjc_loaded_image *copy;

	kobjc_lock_images();
	*count = image_count;
	copy = kobjc_must(calloc(image_count, sizeof(*copy)));
	memcpy(copy, images, image_count * sizeof(*copy));
	kobjc_unlock_images();
	return copy;
}

const char *kobjc_image_path(const void *address)
{
	const struct kobjc_loaded_image *image;
	const char *path;

	kobjc_lock_images();
	image = kobjc_image_at(address);
	path = image ? image->path : NULL;
	kobjc_unlock_images();
	return path;
}
