// SPDX-License-Identifier: MIT

#include "bulk.h"
#include "system.h"

#define NAME_SIZE 12

__u64 *selector_refs;

static char (*names)[NAME_SIZE];
static struct kobjc_class_desc *classes;

static void *renew(void *array, long count, size_t size)
{
	array = reallocarray(array, count, size);
	REQUIRE(array);
	return array;
}

static void number_names(char letter, long first, long count)
{
	names = renew(names, count, sizeof(*names));
	for (long i = 0; i < count; i++)
		snprintf(names[i], NAME_SIZE, "%c%u", letter,
			 (unsigned int)(first + i));
}

struct call image_call(struct kobjc_image_desc image)
{
	static struct kobjc_image_desc kept;

	image.image = (kept.image ?: 0x8000000) + 1;
	image.path = ADDRESS("bulk");
	kept = image;
	return map_call(&kept, 1);
}

struct call siblings_call(long first, long count, __u64 superclass)
{
	number_names('C', first, count);
	classes = renew(classes, count, sizeof(*classes));
	for (long i = 0; i < count; i++)
		classes[i] =
			class_desc(NUMBERED(first + i), superclass, names[i]);
	return image_call((struct kobjc_image_desc){
		.classes = ADDRESS(classes), .class_count = count });
}

struct call chain_call(long first, long count, __u64 superclass)
{
	struct call call = siblings_call(first, count, superclass);

	for (long i = 1; i < count; i++)
		classes[i] = class_desc(classes[i].cls, classes[i - 1].cls,
					names[i]);
	return call;
}

struct call selectors_call(long first, long count)
{
	number_names('s', first, count);
	selector_refs = renew(selector_refs, count, sizeof(*selector_refs));
	for (long i = 0; i < count; i++)
		selector_refs[i] = ADDRESS(names[i]);
	return image_call((struct kobjc_image_desc){
		.selector_refs = ADDRESS(selector_refs),
		.selector_ref_count = count });
}

const char *long_name(size_t length, unsigned int number)
{
	/* Two, three and four bytes. */
	static const char pattern[] = "\u00e9\u8a9e\U0001f34e";
	static char name[8192];
	size_t at = 0;

	REQUIRE(length < sizeof(name));
	while (at + 2 * strlen(pattern) < length)
		at = stpcpy(name + at, pattern) - name;
	snprintf(name + at, sizeof(name) - at, "%0*u", (int)(length - at),
		 number);
	return name;
}
