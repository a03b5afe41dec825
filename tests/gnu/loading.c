// SPDX-License-Identifier: MIT
/* Source files that come late, in great numbers, or without their superclass. */

#include "../runtime/check.h"
#include "modules.h"

/* More than the kernel has images. */
#define FILES 9000

Class objc_allocateClassPair(Class superclass, const char *name, size_t extra);
void objc_registerClassPair(Class cls);
void *objc_setGetUnknownClassHandler(Class (*handler)(const char *name));
BOOL class_addMethod(Class cls, SEL sel, IMP imp, const char *types);

static long one(void)
{
	return 1;
}

static long two(void)
{
	return 2;
}

static void note_load(Class cls)
{
	event("+load %s", class_getName(cls));
}

static long send(Class cls, const char *name)
{
	return ((long (*)(void))(
		void *)objc_msg_lookup((id)cls, sel_registerName(name)))();
}

static Class load_class(const char *name, const char *superclass)
{
	struct kobjc_module *module = new_module();
	Class cls = add_class(module, name, superclass);

	add_method(&cls->isa->methods, "load", (void *)note_load);
	if (!superclass)
		add_method(&cls->isa->methods, "number", (void *)one);
	__objc_exec_class(module);
	return cls;
}

/* Counts the lines of a kobjc command's output that have @text. */
static int count_shown(const char *command, const char *text)
{
	char line[256];
	int count = 0;
	FILE *output;

	snprintf(line, sizeof(line), "kobjc %s %d", command, getpid());
	output = popen(line, "r");
	REQUIRE(output);
	while (fgets(line, sizeof(line), output))
		count += !!strstr(line, text);
	CHECK_EQ(pclose(output), 0);
	return count;
}

TEST(a_class_and_a_method_are_shown_as_soon_as_they_are_there)
{
	struct kobjc_module *module = new_module();
	Class cls = add_class(module, "Fresh", NULL);

	__objc_exec_class(module);
	CHECK_EQ(count_shown("classes", "Fresh"), 1);
	CHECK(class_addMethod(cls, sel_registerName("added"), (IMP)(void *)one,
			      "l@:"));
	CHECK_EQ(count_shown("changes", "Fresh added"), 1);
}

TEST(a_category_of_a_root_hides_no_class_method)
{
	struct kobjc_module *module = new_module();
	Class root = load_class("Base", NULL);

	CHECK(class_addMethod(root->isa, sel_registerName("both"),
			      (IMP)(void *)one, "l@:"));
	add_method(&add_category(module, "Instance", "Base")->instance_methods,
		   "both", (void *)two);
	__objc_exec_class(module);
	CHECK_EQ(send(root, "both"), 1);
	CHECK_EVENTS("+load Base");
}

static Class make_lazy_class(const char *name)
{
	static bool is_making;
	Class cls;

	if (is_making || strncmp(name, "Lazy", 4) != 0)
		return NULL;
	event("making %s", name);
	is_making = true;
	cls = objc_allocateClassPair(objc_getClass("Base"), name, 0);
	objc_registerClassPair(cls);
	is_making = false;
	return cls;
}

TEST(a_metaclass_is_an_object_even_while_its_superclass_is_absent)
{
	Class orphan = load_class("Orphan", "LazyLater");

	CHECK(orphan->isa->isa == objc_getClass("Object")->isa);
	CHECK_EVENTS("");
}

TEST(the_handler_is_asked_for_a_superclass)
{
	objc_setGetUnknownClassHandler(make_lazy_class);
	CHECK_EQ(send(objc_getClass("Orphan"), "number"), 1);
	CHECK_EVENTS("making LazyLater");
	CHECK_EQ(send(load_class("Kid", "Lazy"), "number"), 1);
	CHECK_EVENTS("making Lazy +load Orphan +load Kid");
}

TEST(source_files_do_not_count_as_images)
{
	long images = runtime_count("images");
	struct kobjc_module *module;
	char *name = NULL;

	for (int i = 0; i < FILES; i++) {
		REQUIRE(asprintf(&name, "Many%d", i) > 0);
		module = new_module();
		add_class(module, name, "Base");
		__objc_exec_class(module);
	}
	CHECK_EQ(send(objc_getClass(name), "number"), 1);
	CHECK_EQ(runtime_count("images"), images);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
