// SPDX-License-Identifier: MIT
/* Telling each objc_addLoadImageFunc() function about each image, once. */
#include "listener.h"

#include <search.h>
#include <stdlib.h>

#include "kernel/lock.h"
#include "kernel/report.h"

/* Never freed. The links and @told are under kobjc_tree_lock. */
struct listener {
	struct listener *next;
	objc_func_loadImage func;
	/* A tsearch() tree of struct kobjc_image addresses. */
	void *told;
};

/* Oldest first. */
static struct listener *listeners;

static int compare_addresses(const void *a, const void *b)
{
	return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void kobjc_mark_unannounced(const struct kobjc_image *image)
{
	KOBJC_HOLD(kobjc_tree_lock);
	for (struct listener *each = listeners; each; each = each->next)
		tdelete(image, &each->told, compare_addresses);
}

/* Returns a function that the caller must now tell about @image, or NULL. */
static objc_func_loadImage claim_listener(const struct kobjc_image *image)
{
	KOBJC_HOLD(kobjc_tree_lock);
	for (struct listener *each = listeners; each; each = each->next) {
		if (tfind(image, &each->told, compare_addresses))
			continue;
		kobjc_must(tsearch(image, &each->told, compare_addresses));
		return each->func;
	}
	return NULL;
}

static void free_images(struct kobjc_loaded_image **images)
{
	free(*images);
}

void kobjc_announce_images(void)
{
	__attribute__((
		cleanup(free_images))) struct kobjc_loaded_image *images = NULL;
	objc_func_loadImage func;
	size_t count;

	if (!__atomic_load_n(&listeners, __ATOMIC_RELAXED))
		return;
	images = kobjc_copy_images(&count);
	for (size_t i = 0; i < count; i++)
		while ((func = claim_listener(images[i].image)))
			func(images[i].header);
}

static void append_listener(struct listener *listener)
{
	struct listener **link = &listeners;

	KOBJC_HOLD(kobjc_tree_lock);
	while (*link)
		link = &(*link)->next;
	__atomic_store_n(link, listener, __ATOMIC_RELAXED);
}

void objc_addLoadImageFunc(objc_func_loadImage func)
{
	struct listener *listener;

	if (!func)
		return;
	listener = kobjc_must(calloc(1, sizeof(*listener)));
	listener->func = func;
	append_listener(listener);
	kobjc_announce_images();
}
