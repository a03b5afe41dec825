// SPDX-License-Identifier: MIT
/*
 * The list of images.
 *
 * Lock order: the dynamic loader's lock, that of dl_iterate_phdr(), the image
 * lock, then all others of the library's.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/dict.h"
#include "core/base/report.h"
#include "image-list.h"

static pthread_mutex_t image_lock = PTHREAD_MUTEX_INITIALIZER;
/* Under the image lock, as is the state of each image. By serial number. */
static struct kobjc_loaded_image **images;
static size_t image_count;
static uint64_t next_serial;
/* The same entries, by their objects. */
static struct kobjc_dict by_object;

void kobjc_lock_images(void)
{
	pthread_mutex_lock(&image_lock);
}

bool kobjc_try_lock_images(void)
{
	return !pthread_mutex_trylock(&image_lock);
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
	return kobjc_dict_get(&by_object, kobjc_object_at(address));
}

/* The index of the first image whose number is at least @serial. */
static size_t lower_bound(uint64_t serial)
{
	size_t low = 0, high = image_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (images[middle]->serial < serial)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct kobjc_loaded_image *kobjc_image_from(uint64_t serial)
{
	size_t i = lower_bound(serial);

	return i < image_count ? images[i] : NULL;
}

const struct kobjc_loaded_image *kobjc_newest_image(void)
{
	return image_count ? images[image_count - 1] : NULL;
}

void kobjc_add_image(const struct kobjc_loaded_image *image)
{
	struct kobjc_loaded_image *entry = kobjc_must(malloc(sizeof(*entry)));

	*entry = *image;
	entry->serial = next_serial++;
	kobjc_dict_set(&by_object, entry->object, entry);

	/* Doubles whenever the count reaches a power of two. */
	if (!(image_count & (image_count - 1)))
		images = (struct kobjc_loaded_image **)kobjc_must(reallocarray(
			(void *)images, 2 * image_count + 1, sizeof(void *)));
	images[image_count++] = entry;
}

void kobjc_remove_image(struct kobjc_loaded_image *image)
{
	size_t i = lower_bound(image->serial);

	image_count--;
	memmove((void *)&images[i], (void *)&images[i + 1],
		(image_count - i) * sizeof(void *));
	kobjc_dict_set(&by_object, image->object, NULL);
	free(image);
}

struct kobjc_loaded_image *kobjc_copy_images(size_t *count)
{
	struct kobjc_loaded_image *copy;

	kobjc_lock_images();
	*count = image_count;
	copy = kobjc_must(calloc(image_count, sizeof(*copy)));
	for (size_t i = 0; i < image_count; i++)
		copy[i] = *images[i];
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
