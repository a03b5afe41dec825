// SPDX-License-Identifier: MIT
/* Classes, instances, ivars, constant strings and the allocator. */

#include <malloc.h>
#include <objc/NXConstStr.h>
#include <objc/Protocol.h>

#include "root.h"

@interface Shape : Root {
      @public
	char tag;
	id owner;
	unsigned int flags : 3;
	double sides[2];
}
@end

@implementation Shape
@end

EMPTY_CLASS(Square, Shape);
EMPTY_CLASS(Modern, Object);

static void describe(Class cls)
{
	unsigned int count = 99;
	Ivar *ivars = class_copyIvarList(cls, &count);

	printf("%s: meta %d, superclass %s (meta %d), isa %s, version %d, %u ivars\n",
	       class_getName(cls), class_isMetaClass(cls),
	       class_getName(class_getSuperclass(cls)),
	       class_isMetaClass(class_getSuperclass(cls)),
	       object_getClassName((id)cls), class_getVersion(cls), count);
	show(class_getInstanceSize(cls));
	show(!ivars);
	for (Ivar *ivar = ivars; ivar && *ivar; ivar++)
		printf("  %s %s %td\n", or_null(ivar_getName(*ivar)),
		       ivar_getTypeEncoding(*ivar), ivar_getOffset(*ivar));
	free((void *)ivars);
}

/* Its size and ivars are those of each compiler's structure for a class. */
static void describe_metaclass(Class cls)
{
	Class meta = object_getClass((id)cls),
	      above = class_getSuperclass(meta);

	printf("%s: meta %d, isa %s\n", class_getName(meta),
	       class_isMetaClass(meta), object_getClassName((id)meta));
	if (CAN_COMPARE_METACLASSES)
		printf("  superclass %s, meta %d\n", class_getName(above),
		       class_isMetaClass(above));
}

static void list_classes(void)
{
	int count = objc_getClassList(NULL, 0);
	const char *names[count];
	Class classes[count];

	show(objc_getClassList(classes, 2));
	show(objc_getClassList(classes, count + 5));
	for (int i = 0; i < count; i++)
		names[i] = class_getName(classes[i]);
	show_sorted(names, count);
}

static Class find_square(const char *name)
{
	printf("unknown class %s\n", name);
	return strcmp(name, "Alias") ? Nil : objc_lookUpClass("Square");
}

static void look_classes_up(void)
{
	show(!objc_getClass(NULL));
	show(!objc_lookUpClass(NULL));
	show(!objc_getMetaClass("Absent"));
	show_text(class_getName(objc_getRequiredClass("Shape")));
	show_ending(objc_getRequiredClass("Absent"));

	show(!objc_setGetUnknownClassHandler(find_square));
	show_text(class_getName(CLASS(Alias)));
	show_text(class_getName(META(Alias)));
	show_text(class_getName(CLASS(Absent)));
	show_text(class_getName(objc_lookUpClass("Alias")));
	show_text(class_getName(objc_getRequiredClass("Alias")));
	show(!objc_allocateClassPair(Nil, "Alias", 0));
	show(objc_setGetUnknownClassHandler(NULL) == find_square);
}

static void use_instances(void)
{
	Shape *shape = class_createInstance(CLASS(Square), 8), *copy;
	Ivar owner = class_getInstanceVariable(CLASS(Square), "owner");
	void *value = NULL;

	show((char *)object_getIndexedIvars(shape) - (char *)shape);
	memcpy(object_getIndexedIvars(shape), "indexed", 8);
	object_setIvar(shape, owner, shape);
	copy = object_copy(shape, 8);
	show_text(object_getIndexedIvars(copy));
	show(object_getIvar(copy, owner) == shape);
	show(object_setInstanceVariable(copy, "owner", copy) == owner);
	show(object_getInstanceVariable(copy, "owner", &value) == owner);
	show(value == copy);
	show(!object_getInstanceVariable(copy, "absent", &value));
	show(!object_setInstanceVariable(copy, "absent", NULL));
	show_text(class_getName(object_setClass(copy, CLASS(Root))));
	show_text(object_getClassName(copy));
	show(!object_dispose(copy));
	show(!class_createInstance(META(Shape), 0));
	show([(id)class_createInstance(CLASS(Modern), 0) class] ==
	     CLASS(Modern));
}

static void pass_nothing(void)
{
	show(!class_createInstance(Nil, 0));
	show(!object_copy(nil, 0));
	show(!object_dispose(nil));
	show(!object_setClass(nil, CLASS(Root)));
	show(!object_getIndexedIvars(nil));
	show(!object_getIvar(nil, NULL));
	show(!class_getInstanceVariable(Nil, "tag"));
	show(!class_getInstanceVariable(CLASS(Shape), NULL));
	show_text(ivar_getName(NULL));
	show_text(ivar_getTypeEncoding(NULL));
	show(ivar_getOffset(NULL));
	class_setVersion(Nil, 1);
	objc_registerClassPair(Nil);
	objc_disposeClassPair(Nil);
}

static void make_classes(void)
{
	Class made = objc_allocateClassPair(CLASS(Shape), "Made", 16);
	Class rival = objc_allocateClassPair(CLASS(Root), "Made", 0);
	Class root = objc_allocateClassPair(Nil, "MadeRoot", 0);

	show(!objc_allocateClassPair(CLASS(Root), "Shape", 0));
	show(!objc_allocateClassPair(CLASS(Root), NULL, 0));
	show(!objc_allocateClassPair(made, "TooEarly", 0));
	show(class_addIvar(made, "small", 1, 0, "c"));
	show(class_addIvar(made, "wide", 16, 4, "D"));
	show(class_addIvar(made, "wide", 1, 0, "c"));
	show(class_addIvar(made, "tag", 1, 0, "c"));
	show(class_addIvar(made, "", 1, 0, "c"));
	show(class_addIvar(made, "empty", 0, 0, "c"));
	show(class_addIvar(made, "untyped", 1, 0, NULL));
	show(class_addIvar(root, "isa", 8, 3, "#"));
	show(!CLASS(Made));
	show(!class_getInstanceVariable(made, "small"));

	objc_registerClassPair(made);
	objc_registerClassPair(rival);
	objc_registerClassPair(root);
	objc_disposeClassPair(rival);
	objc_disposeClassPair(made);
	show(CLASS(Made) == made);
	show(class_addIvar(made, "late", 1, 0, "c"));
	show_text([[made new] name]);
	describe(made);
	describe_metaclass(made);
	describe(root);
	describe_metaclass(root);
}

static int has_room(Class half, size_t extra_bytes)
{
	return (char *)object_getIndexedIvars((id)half) + extra_bytes <=
	       (char *)half + malloc_usable_size(half);
}

static void give_a_class_extra_bytes(void)
{
	Class roomy = objc_allocateClassPair(CLASS(Object), "Roomy", 64);

	objc_registerClassPair(roomy);
	show(has_room(roomy, 64));
	show(has_room(META(Roomy), 64));
}

/* What this ABI does not record. */
static void ask_for_absent_things(Class cls)
{
	unsigned int count = 99;

	class_setIvarLayout(cls, "\1");
	class_setWeakIvarLayout(cls, "\1");
	class_ivar_set_gcinvisible(cls, "owner", YES);
	show_text(class_getIvarLayout(cls));
	show_text(class_getWeakIvarLayout(cls));
	show(!class_getClassVariable(cls, "owner"));
	show(!class_getProperty(cls, "owner"));
	show(!class_copyPropertyList(cls, &count));
	show(count);
	show_text(property_getName(NULL));
	show_text(property_getAttributes(NULL));
}

static void allocate(void)
{
	char *text = objc_calloc(4, 2);

	show(text[7]);
	memcpy(text, "kept", 5);
	text = objc_realloc(text, 1 << 16);
	show_text(text);
	objc_free(text);
	objc_free(objc_malloc(0));
	objc_free(objc_atomic_malloc(8));
	show_ending(objc_malloc(-1UL / 4));
}

int main(void)
{
	static const char *const names[] = {
		"Root",	  "Shape",    "Square",		 "Modern",
		"Object", "Protocol", "NXConstantString"
	};

	class_setVersion(CLASS(Shape), 7);
	for (size_t i = 0; i < COUNT(names); i++) {
		describe(objc_getClass(names[i]));
		describe_metaclass(objc_getClass(names[i]));
	}
	describe(Nil);
	show_text(object_getClassName(@"constant"));
	show_text([@"constant" cString]);
	show([@"constant" length]);
	show([@"constant" isEqual:@"other"]);

	look_classes_up();
	use_instances();
	pass_nothing();
	make_classes();
	give_a_class_extra_bytes();
	list_classes();
	ask_for_absent_things(CLASS(Shape));
	allocate();
}
