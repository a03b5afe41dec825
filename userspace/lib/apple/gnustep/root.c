// SPDX-License-Identifier: MIT
/*
 * Base defines NSObject, and so does the runtime. Left to the dynamic loader,
 * the order of linking would choose, and a program that opens a plug-in with
 * Foundation would have chosen already. So Base is linked with its NSObject
 * private, and here that becomes a category of the runtime's.
 */
#include <stdlib.h>
#include <string.h>

#include "apple/abi/abi.h"
#include "core/base/report.h"
#include "gnustep.h"

extern struct objc_class root __asm__("OBJC_CLASS_$_NSObject");

/*
 * These stay the runtime's. Base's would only call back to count, and would
 * neither see past an observed object's class nor search superclasses for a
 * protocol.
 */
static const char *const kept_methods[] = {
	"alloc",
	"retain",
	"release",
	"autorelease",
	"retainCount",
	"superclass",
	"conformsToProtocol:",
	NULL,
};

static Class find_private_root(const struct kobjc_image *image)
{
	for (Class *cls = image->classes.start; cls < image->classes.stop;
	     cls++)
		if (!(*cls)->superclass && *cls != &root &&
		    !strcmp((*cls)->ro->name, "NSObject"))
			return *cls;
	return Nil;
}

static bool is_kept(const char *name)
{
	for (const char *const *kept = kept_methods; *kept; kept++)
		if (!strcmp(name, *kept))
			return true;
	return false;
}

static struct kobjc_method_list *without_kept(struct kobjc_method_list *list)
{
	uint32_t count = 0;

	if (!list)
		return NULL;
	for (uint32_t i = 0; i < list->count; i++)
		if (!is_kept(list->methods[i].name))
			list->methods[count++] = list->methods[i];
	list->count = count;
	return list;
}

static Category as_category(Class cls)
{
	Category category = kobjc_must(malloc(sizeof(*category)));

	*category = (struct objc_category){
		.name = "Foundation",
		.target = &root,
		.instance_methods = without_kept(cls->ro->methods),
		.class_methods = without_kept(cls->isa->ro->methods),
		.protocols = cls->ro->protocols,
		.instance_properties = cls->ro->properties,
		.class_properties = cls->isa->ro->properties,
	};
	return category;
}

/* First, so that the image's own categories override it. */
static void prepend(Category **start, Category **stop, Category category)
{
	size_t count = *stop - *start;
	Category *list = kobjc_must(calloc(count + 1, sizeof(Category)));

	list[0] = category;
	for (size_t i = 0; i < count; i++)
		list[i + 1] = (*start)[i];
	*start = list;
	*stop = list + count + 1;
}

/* Returns the new end of the list. */
static Class *remove_class(Class *start, Class *stop, Class cls)
{
	Class *end = start;

	for (Class *each = start; each < stop; each++)
		if (*each != cls)
			*end++ = *each;
	return end;
}

/* It would only look for libobjc2's class of blocks, and leak on finding none. */
static void skip_load_of_blocks(struct kobjc_image *image)
{
	Class *start = image->nonlazy_classes.start;
	Class *stop = image->nonlazy_classes.stop;

	for (Class *cls = start; cls < stop; cls++) {
		if (!strcmp((*cls)->ro->name, "GSBlock")) {
			image->nonlazy_classes.stop =
				remove_class(start, stop, *cls);
			return;
		}
	}
}

static void redirect(Class *ref, Class private_root)
{
	if (*ref == private_root)
		*ref = &root;
	else if (*ref == private_root->isa)
		*ref = root.isa;
}

static void redirect_all(struct kobjc_image *image, Class private_root)
{
	Class *cls;

	for (cls = image->classes.start; cls < image->classes.stop; cls++) {
		redirect(&(*cls)->superclass, private_root);
		redirect(&(*cls)->isa->superclass, private_root);
		redirect(&(*cls)->isa->isa, private_root);
	}
	for (cls = image->class_refs.start; cls < image->class_refs.stop; cls++)
		redirect(cls, private_root);
	for (cls = image->super_refs.start; cls < image->super_refs.stop; cls++)
		redirect(cls, private_root);
	for (Category *category = image->categories.start;
	     category < image->categories.stop; category++)
		redirect(&(*category)->target, private_root);
}

void kobjc_merge_root_class(struct kobjc_image *image)
{
	Class private_root = find_private_root(image);
	Category category;

	if (!private_root)
		return;
	image->classes.stop = remove_class(image->classes.start,
					   image->classes.stop, private_root);
	image->nonlazy_classes.stop = remove_class(image->nonlazy_classes.start,
						   image->nonlazy_classes.stop,
						   private_root);
	skip_load_of_blocks(image);
	redirect_all(image, private_root);

	category = as_category(private_root);
	prepend(&image->categories.start, &image->categories.stop, category);
	prepend(&image->nonlazy_categories.start,
		&image->nonlazy_categories.stop, category);
}
