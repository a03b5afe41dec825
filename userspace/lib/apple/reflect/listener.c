// SPDX-License-Identifier: MIT
/* Telling each objc_addLoadImageFunc() function about each image, once. */
#include "listener.h"

#include <stdlib.h>

#include "core/base/report.h"

/* Never freed. All is under the image lock. */
struct listener {
	struct listener *next;
	objc_func_loadImage func;
	/* It has been told of every image with a lower number. */
	uint64_t serial;
};

/* Oldest first. */
static struct listener *listeners;

/* The oldest of those that have the most to learn, or NULL. */
static struct listener *furthest_behind(void)
{
	struct listener *found = listeners;

	for (struct listener *each = listeners; each; each = each->next)
		if (each->serial < found->serial)
			found = each;
	return found;
}

/* Returns a function that the caller must now call with @header, or NULL. */
static objc_func_loadImage claim_call(const void **header)
{
	const struct kobjc_loaded_image *image;
	struct listener *listener;

	kobjc_lock_images();
	listener = furthest_behind();
	image = listener ? kobjc_image_from(listener->serial) : NULL;
	if (image) {
		listener->serial = image->serial + 1;
		*header = image->header;
	}
	kobjc_unlock_images();
	return image ? listener->func : NULL;
}

void kobjc_announce_images(void)
{
	objc_func_loadImage func;
	const void *header;

	while ((func = claim_call(&header)))
		func(header);
}

void objc_addLoadImageFunc(objc_func_loadImage func)
{
	struct listener *listener, **link = &listeners;

	if (!func)
		return;
	listener = kobjc_must(calloc(1, sizeof(*listener)));
	listener->func = func;

	kobjc_lock_images();
	while (*link)
		link = &(*link)->next;
	*link = listener;
	kobjc_unlock_images();
	kobjc_announce_images();
}
