// SPDX-License-Identifier: MIT
/* The limits as a program meets them: what works, and what it is told. */
#include <fcntl.h>
#include <malloc.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <objc/message.h>
#include <objc/runtime.h>

#include "bulk.h"
#include "system.h"

#define INFLATE "KOBJC_TEST_INFLATE"
#define MAX_NAME 4096
#define MAX_DEPTH 2048

__attribute__((objc_root_class))
@interface Top {
	Class isa;
}

+ (void)prepare;
+ (long)answer;
@end

@implementation Top
+ (void)prepare
{
}

+ (long)answer
{
	return 42;
}
@end

@interface Unused : Top
@end

@implementation Unused
+ (long)answer
{
	return [super answer] + 1;
}
@end

static long ask(Class cls, SEL sel)
{
	return ((long (*)(Class, SEL))objc_msgSend)(cls, sel);
}

static Class make_class(Class superclass, const char *name)
{
	Class cls = objc_allocateClassPair(superclass, name, 0);

	objc_registerClassPair(cls);
	return cls;
}

static Class numbered_class(Class superclass, long number)
{
	char name[32];

	snprintf(name, sizeof(name), "C%ld", number);
	return make_class(superclass, name);
}

static void make_many(void)
{
	for (long i = scaled(200000); i; i--) {
		Class cls = numbered_class(objc_getClass("Top"), i);

		REQUIRE(cls && ask(cls, @selector(answer)) == 42);
	}
	for (long i = scaled(1000000); i; i--) {
		char name[32];

		snprintf(name, sizeof(name), "s%ld", i);
		REQUIRE(CHECK_STR(sel_getName(sel_registerName(name)), name));
	}
}

TEST(many_classes_and_selectors)
{
	CHECK_EQ(reap(spawn(make_many)), 0);
}

static void inherit_too_deeply(void)
{
	Class deepest = objc_getClass("Top");

	for (int level = 2; level <= MAX_DEPTH; level++)
		REQUIRE(deepest = numbered_class(deepest, level));
	CHECK_EQ(ask(deepest, @selector(answer)), 42);
	CHECK(!numbered_class(deepest, 0));
}

TEST(depth)
{
	CHECK_WARNS(inherit_too_deeply, "limit of 2048 levels of inheritance");
}

static void name_class_too_long(void)
{
	const char *name = long_name(MAX_NAME, 0);
	Class cls = make_class(objc_getClass("Top"), name);

	CHECK_EQ(objc_getClass(name), cls);
	CHECK_STR(class_getName(cls), name);
	CHECK(class_addMethod(object_getClass(cls), sel_registerName(name),
			      class_getMethodImplementation(
				      object_getClass(cls), @selector(answer)),
			      "q@:"));
	CHECK_EQ(ask(cls, sel_registerName(name)), 42);
	CHECK(!make_class(cls, long_name(MAX_NAME + 1, 0)));
}

static void name_method_too_long(void)
{
	CHECK(!class_addMethod(objc_getClass("Top"),
			       sel_registerName(long_name(MAX_NAME + 1, 0)),
			       (IMP)name_class_too_long, "v@:"));
}

TEST(names)
{
	CHECK_WARNS(name_class_too_long, "limit of 4096 bytes in a name");
	CHECK_WARNS(name_method_too_long, "limit of 4096 bytes in a name");
}

TEST(selector_names_are_in_the_arena_alone)
{
	const size_t count = 100, before = mallinfo2().uordblks;

	for (size_t i = 0; i < count; i++)
		sel_registerName(long_name(MAX_NAME, i));
	CHECK(mallinfo2().uordblks < before + count * MAX_NAME / 10);
}

/* Takes a short cut to a limit, behind the library's back. */
static void share_runtime(void)
{
	sel_registerName("aRequestThatShowsTheCookie");
	runtime.fd = runtime_descriptor();
}

static void add_too_much(void)
{
	Class top = objc_getClass("Top");

	share_runtime();
	while (!SEND(ADD_LISTS, add_lists, .cls = ADDRESS(top), .protocols = 1))
		;
	CHECK(!class_addMethod(top, @selector(answer), (IMP)abort, "v@:"));
}

TEST(additions)
{
	if (at_full_scale())
		CHECK_WARNS(add_too_much, "limit of 65536 additions");
}

static void register_too_many(void)
{
	share_runtime();
	REQUIRE(!send_call(
		selectors_call(0, (1 << 22) - count_of("selectors"))));
	sel_registerName("oneMore");
}

TEST(selectors)
{
	if (!at_full_scale())
		return;
	CHECK_FATAL(register_too_many, "limit of 4194304 selectors");
}

/*
 * An image that is really this large would take minutes to compile, so one
 * count is raised on its way from the library to the kernel.
 */
static void inflate(struct kobjc_map_images *request, enum kobjc_limit limit)
{
	struct kobjc_image_desc *image = POINTER(request->images);
	struct kobjc_class_desc *cls = POINTER(image->classes);
	__u32 *const counts[] = {
		[KOBJC_LIMIT_IMAGES] = &request->count,
		[KOBJC_LIMIT_CLASSES] = &image->class_count,
		[KOBJC_LIMIT_CATEGORIES] = &image->category_count,
		[KOBJC_LIMIT_REFERENCES] = &image->selector_ref_count,
		[KOBJC_LIMIT_METHODS] = &cls->lists.method_count,
		[KOBJC_LIMIT_IVARS] = &cls->ivar_count,
		[KOBJC_LIMIT_INSTANCE_SIZE] = &cls->instance_size,
	};

	if (limit)
		*counts[limit] = UINT32_MAX;
}

/* Stands in for libc's. */
int ioctl(int descriptor, unsigned long command, ...)
{
	struct kobjc_header *request;
	va_list arguments;

	va_start(arguments, command);
	request = va_arg(arguments, void *);
	va_end(arguments);

	if (command == KOBJC_IOC_GET_SELECTOR)
		runtime.cookie = request->cookie;
	if (command == KOBJC_IOC_MAP_IMAGES && getenv(INFLATE))
		inflate((void *)request, strtol(getenv(INFLATE), NULL, 10));
	return (int)syscall(SYS_ioctl, descriptor, command, request);
}

static enum kobjc_limit inflated;

static void launch(void)
{
	char limit[16];

	snprintf(limit, sizeof(limit), "%d", inflated);
	setenv(INFLATE, limit, 1);
	execl("/proc/self/exe", "library", "no_such_case", NULL);
}

TEST(image_over_a_limit)
{
	static const char *const messages[] = {
		[KOBJC_LIMIT_IMAGES] = "limit of 8192 images",
		[KOBJC_LIMIT_CLASSES] = "limit of 1048576 classes",
		[KOBJC_LIMIT_CATEGORIES] = "limit of 262144 categories",
		[KOBJC_LIMIT_REFERENCES] = "limit of 16777216 selector ref",
		[KOBJC_LIMIT_METHODS] = "limit of 65536 methods",
		[KOBJC_LIMIT_IVARS] = "limit of 65536 ivars",
		[KOBJC_LIMIT_INSTANCE_SIZE] = "1073741824 bytes in an instance",
	};

	for (inflated = 0; inflated < ARRAY_SIZE(messages); inflated++)
		if (messages[inflated])
			CHECK_FATAL(launch, "cannot register an image",
				    messages[inflated]);
}

/* Each says why, so the line that the case looks for is kept the only one. */
static void check_refusals_at_cap(Class cls)
{
	extern char unused_class[] __asm__("OBJC_CLASS_$_Unused");
	Protocol *protocol = objc_allocateProtocol("Extra");
	Class unused = (Class)unused_class;
	int count = 0;

	dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
	while (class_addProperty(cls, long_name(20, count), NULL, 0))
		count++;
	CHECK(!class_getProperty(cls, long_name(20, count)));
	CHECK(!class_addProtocol(cls, protocol));
	CHECK(!class_conformsToProtocol(cls, protocol));
	CHECK(!objc_duplicateClass(cls, "Copy", 0));

	/* These have no room to realize it. */
	CHECK(!class_addProperty(unused, "extra", NULL, 0));
	CHECK(!class_addProtocol(unused, protocol));
	CHECK(!class_addIvar(unused, "extra", 1, 0, "c"));
	CHECK(!class_createInstance(unused, 0));
	CHECK(!objc_duplicateClass(unused, "Copy", 0));
}

static void outgrow_cap(void)
{
	Class top = objc_getClass("Top");
	long count = 0;

	/* Realizing a class takes memory that a cold send can do without. */
	[Top prepare];
	while (objc_allocateClassPair(Nil, long_name(999, count), 0))
		REQUIRE(++count < (long)MIB / 999);
	CHECK_EQ([Top answer], 42);
	check_refusals_at_cap(top);
}

/* The cap is read at launch, so the case runs again in a new program. */
static void launch_memory_case(void)
{
	dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
	setenv(INFLATE, "0", 1);
	execl("/proc/self/exe", "library", "memory", NULL);
}

TEST(memory)
{
	struct child child;
	long usual;

	if (getenv(INFLATE)) {
		outgrow_cap();
		return;
	}

	usual = set_memory_cap(1);
	CHECK_WARNS(launch_memory_case, "limit of 1048576 bytes",
		    "max_memory_mb");
	set_memory_cap(0);
	child = run_child(launch_memory_case);
	set_memory_cap(usual);
	CHECK_EQ(child.status, 1);
	CHECK_CONTAINS(child.errors, "max_memory_mb");
}

static void add_too_many_ivars(void)
{
	Class cls = objc_allocateClassPair(Nil, "Crowded", 0);
	unsigned int count = 0;

	while (count <= 65536 && class_addIvar(cls, NULL, 1, 0, "c"))
		count++;
	CHECK_EQ(count, 65536);
	CHECK_EQ(class_getInstanceSize(cls), sizeof(Class) + 65536);
}

TEST(added_ivars)
{
	CHECK_WARNS(add_too_many_ivars, "limit of 65536 ivars");
}

static void ask_unused(void)
{
	CHECK_EQ([Unused answer], 43);
}

static void become_a_daemon(void)
{
	int number = runtime_descriptor(), fd;

	close_range(0, ~0U, 0);
	do
		fd = open("/dev/null", O_RDWR);
	while (fd < number);
	ask_unused();
}

TEST(daemon_sends_to_a_compiled_class_that_it_has_not_used)
{
	CHECK_QUIET(become_a_daemon);
}

static void give_up_the_device(void)
{
	close(runtime_descriptor());
	REQUIRE(!setuid(NOBODY));
	ask_unused();
}

static void give_up_root(void)
{
	REQUIRE(!setuid(NOBODY));
	CHECK_QUIET(ask_unused);
	ask_unused();
}

TEST(daemon_needs_no_right_to_the_device)
{
	CHECK_QUIET(give_up_root);
	CHECK_QUIET(give_up_the_device);
}
