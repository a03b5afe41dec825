// SPDX-License-Identifier: MIT
/* Builds KOBJC_IOC_MAP_IMAGES, the one request that is a tree of descriptions. */
#include "fuzz.h"

#define MAX_IMAGES 3
#define MAX_CLASSES 4
#define MAX_CATEGORIES 3
#define MAX_IVARS 4

/* The request's classes have their addresses first, so any can name any. */
static uint64_t arrivals[MAX_IMAGES * MAX_CLASSES];
static unsigned int arrival_count;

static void add_arrival(void)
{
	uint64_t address = choose_new_class();

	/* Two images may list one class, but seldom do. */
	for (int tries = 0; tries < 3; tries++)
		for (unsigned int i = 0; i < arrival_count; i++)
			if (arrivals[i] == address)
				address = choose_new_class();
	arrivals[arrival_count++] = address;
}

/* One of the first @count arrivals, or a class that the runtime has. */
static uint64_t choose_known(unsigned int count)
{
	if (count && (!runtime.view->class_count || one_in(2)))
		return arrivals[choose(count)];
	return runtime.view->class_count ? choose_class() : 0;
}

/* Places an array that the kernel reads at once, and gives its length. */
static uint64_t place_array(struct call *call, const void *array, size_t size,
			    uint32_t *count)
{
	uint64_t address = place(array, *count * size);

	if (spoil()) {
		memory_is_spoiled = true;
		*count = wild_count();
	}
	if (is_unreadable(address, *count * size))
		must_fail(call);
	return address;
}

static void choose_ivars(struct kobjc_class_desc *cls)
{
	struct kobjc_ivar ivars[MAX_IVARS] = {};

	cls->instance_start = spoil() ? wild_count() : 8 * choose(6);
	cls->ivar_count = choose(MAX_IVARS);
	cls->instance_size = cls->instance_start + 8 * cls->ivar_count;
	if (spoil())
		cls->instance_size = wild_count();

	for (unsigned int i = 0; i < cls->ivar_count; i++) {
		uint32_t offset = spoil() ? wild_count() :
					    cls->instance_start + 8 * i;

		if (!one_in(8))
			ivars[i].offset = place(&offset, sizeof(offset));
		ivars[i].alignment_log2 = spoil() ? choose(34) : choose(6) - 1;
	}
	cls->ivars = place(ivars, cls->ivar_count * sizeof(*ivars));
	if (spoil()) {
		memory_is_spoiled = true;
		cls->ivar_count = wild_count();
	}
}

static void describe_class(struct kobjc_class_desc *cls, unsigned int index)
{
	int error;

	cls->cls = arrivals[index];
	cls->metaclass = metaclass_for(cls->cls);
	/* The class itself or a later one can close a cycle. */
	if (spoil() || one_in(32))
		cls->superclass = arrivals[choose(arrival_count)];
	else if (!one_in(6))
		cls->superclass = choose_known(index);

	/* With no superclass and no root flag, it has lost an ancestor. */
	if (!cls->superclass && !one_in(12))
		cls->flags = KOBJC_CLASS_ROOT;
	if (one_in(4))
		cls->flags |= KOBJC_CLASS_HAS_CXX_CTOR << choose(3);
	if (spoil())
		cls->flags ^= 1U << choose(16);

	cls->name = choose_class_name(&error);
	choose_ivars(cls);
	choose_lists(&cls->lists);
	choose_lists(&cls->meta_lists);
}

static void describe_category(struct kobjc_category_desc *category)
{
	int error;

	category->category = spoil() ? wild_word() : 0xca00 + choose(0x100);
	category->cls = one_in(16) ? 0 : choose_known(arrival_count);
	category->name = choose_class_name(&error);
	category->flags = spoil() ? wild_count() : one_in(3);
	category->reserved = spoil() && one_in(8);
	choose_lists(&category->lists);
	choose_lists(&category->meta_lists);
}

static void choose_references(struct call *call, struct kobjc_image_desc *image)
{
	uint64_t references[SHORT_NAMES];
	bool all = one_in(24), lengthy = one_in(3);
	int error;

	/* Enough long names fill a small arena. */
	image->selector_ref_count = all ? SHORT_NAMES : choose(3);
	for (unsigned int i = 0; i < image->selector_ref_count; i++) {
		if (!all)
			references[i] = choose_name(0, SHORT_NAMES, &error);
		else if (lengthy)
			references[i] = long_name(PAGE - choose(PAGE / 4));
		else
			references[i] = short_name(i);
	}
	image->selector_refs = place_array(call, references,
					   sizeof(*references),
					   &image->selector_ref_count);
}

/* Its classes are the arrivals from @first on. */
static void describe_image(struct call *call, struct kobjc_image_desc *image,
			   unsigned int first)
{
	struct kobjc_class_desc classes[MAX_CLASSES] = {};
	struct kobjc_category_desc categories[MAX_CATEGORIES] = {};
	uint64_t nonlazy[MAX_CLASSES];
	int error;

	image->image =
		choose_image(call->request.header.flags & KOBJC_MAP_EXTEND);
	image->path = choose_name(0, SHORT_NAMES, &error);
	if (error)
		must_fail(call);
	choose_references(call, image);

	for (unsigned int i = 0; i < image->class_count; i++) {
		describe_class(&classes[i], first + i);
		if (one_in(2))
			nonlazy[image->nonlazy_class_count++] =
				one_in(12) ? choose_class() : classes[i].cls;
	}
	image->category_count = choose(MAX_CATEGORIES + 1);
	for (unsigned int i = 0; i < image->category_count; i++)
		describe_category(&categories[i]);

	image->classes = place_array(call, classes, sizeof(*classes),
				     &image->class_count);
	image->nonlazy_classes = place_array(call, nonlazy, sizeof(*nonlazy),
					     &image->nonlazy_class_count);
	image->categories = place_array(call, categories, sizeof(*categories),
					&image->category_count);
}

void build_map_images(struct call *call)
{
	struct kobjc_map_images *request = &call->request.map_images;
	struct kobjc_image_desc images[MAX_IMAGES] = {};
	unsigned int count = one_in(4) ? choose(MAX_IMAGES + 1) : 1;
	unsigned int firsts[MAX_IMAGES];

	if (count == 1 && one_in(4))
		request->header.flags = KOBJC_MAP_EXTEND;
	arrival_count = 0;
	for (unsigned int i = 0; i < count; i++) {
		firsts[i] = arrival_count;
		images[i].class_count = choose(MAX_CLASSES + 1);
		while (arrival_count < firsts[i] + images[i].class_count)
			add_arrival();
	}
	for (unsigned int i = 0; i < count; i++)
		describe_image(call, &images[i], firsts[i]);

	request->count = count;
	if (!spoil()) {
		request->images =
			place_soundly(images, count * sizeof(*images));
		return;
	}
	/* The kernel may now never come to the faults of the descriptions. */
	call->wanted = 0;
	request->images =
		place_array(call, images, sizeof(*images), &request->count);
}
