// SPDX-License-Identifier: MIT
/* From the compiler's structures to the kernel's descriptions. */

#include <assert.h>
#include <stdlib.h>

#include "apple/send/class.h"
#include "core/base/options.h"
#include "core/base/report.h"
#include "core/kernel/list.h"
#include "core/kernel/request.h"
#include "core/kernel/selector.h"
#include "map.h"

/* The kernel reads these two arrays where the compiler has put them. */
#define ASSERT_SAME(ours, theirs, member, their_member)               \
	static_assert(sizeof(ours) == sizeof(theirs) &&               \
			      offsetof(ours, member) ==               \
				      offsetof(theirs, their_member), \
		      #member)

ASSERT_SAME(struct objc_method, struct kobjc_method, name, name);
ASSERT_SAME(struct objc_method, struct kobjc_method, imp, imp);
ASSERT_SAME(struct objc_ivar, struct kobjc_ivar, offset, offset);
ASSERT_SAME(struct objc_ivar, struct kobjc_ivar, alignment_log2,
	    alignment_log2);

static struct kobjc_lists_desc
describe_lists(const struct kobjc_method_list *methods,
	       const struct kobjc_protocol_list *protocols,
	       const struct kobjc_property_list *properties)
{
	return (struct kobjc_lists_desc){
		.methods = methods ? kobjc_address(methods->methods) : 0,
		.method_count = methods ? methods->count : 0,
		.protocols = kobjc_address(protocols),
		.properties = kobjc_address(properties),
	};
}

static uint32_t describe_flags(uint32_t ro_flags)
{
	uint32_t flags = 0;

	if (ro_flags & KOBJC_RO_ROOT)
		flags |= KOBJC_CLASS_ROOT;
	if (ro_flags & KOBJC_RO_FORBIDS_ASSOCIATIONS)
		flags |= KOBJC_CLASS_FORBIDS_ASSOCIATIONS;
	if (ro_flags & KOBJC_RO_HAS_CXX_STRUCTORS) {
		flags |= KOBJC_CLASS_HAS_CXX_DTOR;
		if (!(ro_flags & KOBJC_RO_HAS_CXX_DTOR_ONLY))
			flags |= KOBJC_CLASS_HAS_CXX_CTOR;
	}
	return flags;
}

static struct kobjc_class_desc describe_class(Class cls)
{
	const struct kobjc_class_ro *ro = cls->ro, *meta_ro = cls->isa->ro;

	return (struct kobjc_class_desc){
		.cls = kobjc_address(cls),
		.metaclass = kobjc_address(cls->isa),
		.superclass = kobjc_address(cls->superclass),
		.name = kobjc_address(ro->name),
		.flags = describe_flags(ro->flags),
		.instance_start = ro->instance_start,
		.instance_size = ro->instance_size,
		.ivar_count = ro->ivars ? ro->ivars->count : 0,
		.ivars = ro->ivars ? kobjc_address(ro->ivars->ivars) : 0,
		.lists = describe_lists(ro->methods, ro->protocols,
					ro->properties),
		.meta_lists = describe_lists(meta_ro->methods,
					     meta_ro->protocols,
					     meta_ro->properties),
	};
}

/* Each object file of the image has its own entry. */
static bool has_class_properties(const struct kobjc_image *image)
{
	const struct kobjc_image_info *info;

	for (info = image->info.start; info < image->info.stop; info++)
		if (!(info->flags & KOBJC_IMAGE_HAS_CLASS_PROPERTIES))
			return false;
	return info != image->info.start;
}

static struct kobjc_category_desc describe_category(Category category,
						    bool class_properties)
{
	return (struct kobjc_category_desc){
		.category = kobjc_address(category),
		.cls = kobjc_address(category->target),
		.name = kobjc_address(category->name),
		.lists = describe_lists(category->instance_methods,
					category->protocols,
					category->instance_properties),
		.meta_lists = describe_lists(
			category->class_methods, NULL,
			class_properties ? category->class_properties : NULL),
	};
}

static void *alloc_array(size_t count, size_t size)
{
	return count ? kobjc_must(calloc(count, size)) : NULL;
}

static uint64_t describe_classes(const struct kobjc_image *image)
{
	size_t count = KOBJC_LENGTH(image->classes);
	struct kobjc_class_desc *descs = alloc_array(count, sizeof(*descs));

	for (size_t i = 0; i < count; i++)
		descs[i] = describe_class(image->classes.start[i]);
	return kobjc_address(descs);
}

static uint64_t describe_categories(const struct kobjc_image *image)
{
	size_t count = KOBJC_LENGTH(image->categories), at = 0;
	struct kobjc_category_desc *descs = alloc_array(count, sizeof(*descs));
	bool class_properties = has_class_properties(image);

	for (size_t i = 0; i < count; i++)
		descs[i] = describe_category(image->categories.start[i],
					     class_properties);

	/* The two lists are in the same order, so going round once finds all. */
	for (Category *nonlazy = image->nonlazy_categories.start;
	     nonlazy < image->nonlazy_categories.stop; nonlazy++) {
		for (size_t i = 0; i < count; i++, at = (at + 1) % count) {
			if (image->categories.start[at] == *nonlazy) {
				descs[at].flags |= KOBJC_CATEGORY_NONLAZY;
				break;
			}
		}
	}
	return kobjc_address(descs);
}

static struct kobjc_image_desc
describe_image(const struct kobjc_loaded_image *loaded)
{
	const struct kobjc_image *image = loaded->image;

	return (struct kobjc_image_desc){
		.image = kobjc_address(image),
		.path = kobjc_address(loaded->path),
		.selector_refs =
			kobjc_address((void *)image->selector_refs.start),
		.classes = describe_classes(image),
		.nonlazy_classes =
			kobjc_address((void *)image->nonlazy_classes.start),
		.categories = describe_categories(image),
		.selector_ref_count = KOBJC_LENGTH(image->selector_refs),
		.class_count = KOBJC_LENGTH(image->classes),
		.nonlazy_class_count = KOBJC_LENGTH(image->nonlazy_classes),
		.category_count = KOBJC_LENGTH(image->categories),
	};
}

/* Comes before they can have tables. One may be another image's, and in use. */
static void mark_plugin_classes(const struct kobjc_image *image)
{
	for (Class *cls = image->classes.start; cls < image->classes.stop;
	     cls++) {
		__atomic_or_fetch(&(*cls)->ro->flags, KOBJC_RO_IN_PLUGIN,
				  __ATOMIC_RELAXED);
		__atomic_or_fetch(&(*cls)->isa->ro->flags, KOBJC_RO_IN_PLUGIN,
				  __ATOMIC_RELAXED);
	}
}

static void clear_missing_refs(Class *ref, Class *stop)
{
	for (; ref < stop; ref++)
		if (*ref && (*ref)->facts & KOBJC_CLASS_MISSING)
			*ref = Nil;
}

/* A class that has lost a weakly linked ancestor is itself absent. */
static void hide_missing_classes(const struct kobjc_loaded_image *images,
				 size_t count)
{
	Class *missing =
		(Class *)kobjc_copy_list(KOBJC_LIST_MISSING, Nil, NULL);

	for (Class *cls = missing; cls && *cls; cls++) {
		(*cls)->facts = KOBJC_CLASS_MISSING;
		(*cls)->isa->facts = KOBJC_CLASS_MISSING;
	}
	free((void *)missing);

	for (size_t i = 0; i < count; i++) {
		const struct kobjc_image *image = images[i].image;

		clear_missing_refs(image->class_refs.start,
				   image->class_refs.stop);
		clear_missing_refs(image->super_refs.start,
				   image->super_refs.stop);
	}
}

void kobjc_map_images(const struct kobjc_loaded_image *images, size_t count)
{
	struct kobjc_image_desc *descs = alloc_array(count, sizeof(*descs));
	struct kobjc_map_images request = {
		.images = kobjc_address(descs),
		.count = count,
	};

	for (size_t i = 0; i < count; i++) {
		if (images[i].image->flags & KOBJC_IMAGE_PLUGIN)
			mark_plugin_classes(images[i].image);
		descs[i] = describe_image(&images[i]);
		if (kobjc_options[KOBJC_PRINT_IMAGES])
			kobjc_report(
				"IMAGES: mapping %s (%u classes, %u categories)",
				images[i].path, descs[i].class_count,
				descs[i].category_count);
	}

	kobjc_request_or_die(MAP_IMAGES, &request, "register an image");
	if (request.missing_count)
		hide_missing_classes(images, count);

	for (size_t i = 0; i < count; i++) {
		kobjc_prefer_kept_selectors(
			(const char **)kobjc_pointer(descs[i].selector_refs),
			descs[i].selector_ref_count);
		images[i].image->state = KOBJC_IMAGE_MAPPED;
		free(kobjc_pointer(descs[i].classes));
		free(kobjc_pointer(descs[i].categories));
	}
	free(descs);
}
