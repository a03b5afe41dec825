// SPDX-License-Identifier: MIT
/* The names of images, and the classes in each. */
#include "image-list.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "apple/send/class.h"
#include "core/base/sanitizer.h"
#include "core/base/vector.h"

/* The start of any block, with this one's function type. */
struct class_block {
	void *isa;
	int flags;
	int reserved;
	void (*invoke)(const struct class_block *block, Class cls, BOOL *stop);
};

/* <objc/runtime.h> declares this with a block type, which C cannot write. */
OBJC_EXPORT void enumerate_classes(
	const void *image, const char *name_prefix, Protocol *conforming_to,
	Class subclassing,
	const struct class_block *block) __asm__("objc_enumerateClasses");

static bool is_made_at_run_time(Class cls)
{
	return cls->ro->flags & KOBJC_RO_ALLOCATED;
}

static BOOL find_image_name(Class cls, const char **path)
{
	*path = cls && !is_made_at_run_time(cls) ? kobjc_image_path(cls) : NULL;
	return !!*path;
}

static objc_hook_getImageName image_name_hook = find_image_name;

void objc_setHook_getImageName(objc_hook_getImageName hook,
			       objc_hook_getImageName *previous)
{
	objc_hook_getImageName old =
		__atomic_load_n(&image_name_hook, __ATOMIC_ACQUIRE);

	if (!hook)
		return;
	do {
		if (previous)
			*previous = old;
		kobjc_happens_before(&image_name_hook);
	} while (!__atomic_compare_exchange_n(&image_name_hook, &old, hook,
					      false, __ATOMIC_ACQ_REL,
					      __ATOMIC_ACQUIRE));
}

const char *class_getImageName(Class cls)
{
	objc_hook_getImageName hook =
		__atomic_load_n(&image_name_hook, __ATOMIC_ACQUIRE);
	const char *path = NULL;

	kobjc_happens_after(&image_name_hook);
	return cls && hook(cls, &path) ? path : NULL;
}

const char **objc_copyImageNames(unsigned int *count)
{
	struct kobjc_vector result = {};
	size_t total;
	struct kobjc_loaded_image *images = kobjc_copy_images(&total);

	for (size_t i = 0; i < total; i++)
		kobjc_vector_add(&result, images[i].path);
	free(images);
	return kobjc_vector_finish(&result, count);
}

static bool is_missing(Class cls)
{
	return !cls || (__atomic_load_n(&cls->facts, __ATOMIC_RELAXED) &
			KOBJC_CLASS_MISSING);
}

typedef bool image_test(const struct kobjc_loaded_image *image,
			const void *key);

/* The classes of the first image that passes. Realizes none of them. */
static Class *copy_image_classes(image_test *test, const void *key)
{
	const struct kobjc_image *image = NULL;
	struct kobjc_vector result = {};
	size_t total;
	struct kobjc_loaded_image *images = kobjc_copy_images(&total);

	for (size_t i = 0; i < total && !image; i++)
		if (test(&images[i], key))
			image = images[i].image;
	free(images);
	if (!image)
		return NULL;

	for (Class *cls = image->classes.start; cls < image->classes.stop;
	     cls++)
		if (!is_missing(*cls))
			kobjc_vector_add(&result, *cls);
	return kobjc_vector_finish(&result, NULL);
}

/* dladdr() names the executable by argv[0], which need not be a path at all. */
static bool has_path(const struct kobjc_loaded_image *image, const void *path)
{
	Dl_info info;

	if (!path)
		return false;
	return !strcmp(image->path, path) ||
	       (!*image->object->l_name && dladdr(image->image, &info) &&
		!strcmp(info.dli_fname, path));
}

const char **objc_copyClassNamesForImage(const char *path, unsigned int *count)
{
	Class *classes = copy_image_classes(has_path, path);
	struct kobjc_vector result = {};

	for (Class *cls = classes; cls && *cls; cls++)
		kobjc_vector_add(&result, (*cls)->ro->name);
	free(classes);
	return kobjc_vector_finish(&result, count);
}

/*
 * glibc's dlopen() handle for an object is the address of its link map. @key is
 * only compared, since it is not known which of the two it is.
 */
static bool has_header_or_handle(const struct kobjc_loaded_image *image,
				 const void *key)
{
	return key && (key == image->header || key == image->object);
}

static Class *copy_dynamic_classes(void)
{
	Class *classes = objc_copyClassList(NULL);
	struct kobjc_vector result = {};

	for (Class *cls = classes; cls && *cls; cls++)
		if (is_made_at_run_time(*cls))
			kobjc_vector_add(&result, *cls);
	free(classes);
	return kobjc_vector_finish(&result, NULL);
}

static bool descends_from(Class cls, Class ancestor)
{
	do
		cls = class_getSuperclass(cls);
	while (cls && cls != ancestor);
	return cls;
}

static bool inherits_protocol(Class cls, Protocol *protocol)
{
	while (cls && !class_conformsToProtocol(cls, protocol))
		cls = class_getSuperclass(cls);
	return cls;
}

static void free_classes(Class **classes)
{
	free(*classes);
}

void enumerate_classes(const void *image, const char *name_prefix,
		       Protocol *conforming_to, Class subclassing,
		       const struct class_block *block)
{
	__attribute__((cleanup(free_classes))) Class *classes = NULL;
	size_t prefix_length = name_prefix ? strlen(name_prefix) : 0;
	BOOL stop = NO;

	if (!block)
		return;
	if (!image)
		image = kobjc_object_at(__builtin_return_address(0));
	if (image == OBJC_DYNAMIC_CLASSES)
		classes = copy_dynamic_classes();
	else
		classes = copy_image_classes(has_header_or_handle, image);

	for (Class *cls = classes; cls && *cls && !stop; cls++) {
		if (name_prefix &&
		    strncmp((*cls)->ro->name, name_prefix, prefix_length) != 0)
			continue;
		if (subclassing && !descends_from(*cls, subclassing))
			continue;
		if (conforming_to && !inherits_protocol(*cls, conforming_to))
			continue;
		block->invoke(block, *cls, &stop);
	}
}
