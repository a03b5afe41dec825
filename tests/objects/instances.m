// SPDX-License-Identifier: MIT
/* Instances made, placed and destroyed through the runtime's functions. */
#include "probe.h"

TEST(extra_bytes_are_zeroed_and_aligned)
{
	for (size_t extra = 0; extra < 2100; extra += 7) {
		id obj = class_createInstance([Probe class], extra);
		char *bytes = object_getIndexedIvars(obj);
		size_t nonzero = 0;

		CHECK_EQ(bytes - (char *)obj, 24);
		for (char *at = (char *)obj + 8; at < bytes + extra; at++)
			nonzero += *at != 0;
		CHECK_EQ(nonzero, 0);
		memset((char *)obj + 8, 0xff, 16 + extra);
		CHECK_EQ(object_dispose(obj), nil);
	}
}

TEST(a_copy_has_the_extra_bytes_too)
{
	static const char text[] = "more than the ivars";
	id obj = class_createInstance([Probe class], sizeof(text));

	memcpy(object_getIndexedIvars(obj), text, sizeof(text));
	CHECK_STR(object_getIndexedIvars(object_copy(obj, sizeof(text))), text);
}

TEST(impossible_requests_give_nil)
{
	id bytes[1] = {};

	CHECK_EQ(class_createInstance(Nil, 0), nil);
	CHECK_EQ(class_createInstance([Probe class], SIZE_MAX - 8), nil);
	CHECK_EQ(class_createInstance([Probe class], SIZE_MAX / 2), nil);
	CHECK_EQ(objc_constructInstance(Nil, bytes), nil);
	CHECK_EQ(objc_constructInstance([NSObject class], NULL), nil);
	CHECK_EQ(objc_destructInstance(nil), NULL);
	CHECK_EQ(object_copy(nil, 0), nil);
}

TEST(neighbours_in_the_callers_memory_have_counts_of_their_own)
{
	void *bytes[8] = {};

	for (int i = 0; i < 8; i++) {
		id obj = objc_constructInstance([NSObject class], &bytes[i]);

		CHECK_EQ(obj, &bytes[i]);
		for (int j = 0; j < i; j++)
			[obj retain];
	}
	for (int i = 0; i < 8; i++) {
		CHECK_EQ([(id)&bytes[i] retainCount], i + 1);
		CHECK_EQ(objc_destructInstance((id)&bytes[i]), &bytes[i]);
	}
}

TEST(memory_is_reused_with_nothing_of_its_last_object)
{
	static void *bytes[1];
	id weak;

	for (int destruct = 0; destruct < 2; destruct++) {
		id obj = objc_constructInstance([NSObject class], bytes);
		id value = new_probe("value");

		objc_initWeak(&weak, [obj retain]);
		objc_setAssociatedObject(obj, bytes, value,
					 OBJC_ASSOCIATION_RETAIN);
		[value release];
		if (destruct)
			objc_destructInstance(obj);
		else
			objc_constructInstance([NSObject class], bytes);
		CHECK_EVENTS("~value");
		CHECK_EQ(weak, nil);
		CHECK_EQ(_objc_rootRetainCount(obj), 1);
	}
}

static void retain_a_kernel_address(void)
{
	_objc_rootRetain((id)-4096L);
}

TEST(an_address_beyond_the_side_table_is_fatal)
{
#ifdef __x86_64__
	CHECK_FATAL(retain_a_kernel_address, "0xfffffffffffff000", "47 bits");
#else
	CHECK_FATAL(retain_a_kernel_address, "0xfffffffffffff000", "48 bits");
#endif
}

#ifdef __aarch64__
/* As HWASan and glibc's memory tagging give out. */
static id with_tag(const void *pointer, uintptr_t tag)
{
	return (id)((uintptr_t)pointer | tag << 56);
}

TEST(a_pointer_may_have_a_tag_in_its_top_byte)
{
	id obj = [NSObject new];
	id tagged = with_tag(obj, 0xa5);

	CHECK_EQ([tagged retain], tagged);
	CHECK_EQ([obj retainCount], 2);
	[tagged release];
	CHECK_EQ([obj retainCount], 1);
	[obj release];
}

TEST(weak_references_and_associations_ignore_a_tag)
{
	id obj = [NSObject new], value = new_probe("value"), weak;

	objc_initWeak(&weak, with_tag(obj, 0xa5));
	objc_setAssociatedObject(with_tag(obj, 0x3c), "key", value,
				 OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	[value release];
	CHECK_EQ(objc_getAssociatedObject(obj, "key"), value);
	[obj release];
	CHECK_EVENTS("~value");
	CHECK(!weak);
}
#endif

TEST(ivars_follow_the_layouts_that_the_program_sets)
{
	Class cls = objc_allocateClassPair([NSObject class], "Laid", 0);
	id strong = new_probe("strong"), weak = new_probe("weak"), obj, copy;

	class_addIvar(cls, "plain", sizeof(id), 3, "@");
	class_addIvar(cls, "strong", sizeof(id), 3, "@");
	class_addIvar(cls, "weak", sizeof(id), 3, "@");
	class_setIvarLayout(cls, (const uint8_t *)"\x11");
	/* It marks more words than there are. */
	class_setWeakIvarLayout(cls, (const uint8_t *)"\x2f");
	objc_registerClassPair(cls);

	obj = [objc_allocateClassPair(cls, "LaidChild", 0) new];
	object_setInstanceVariable(obj, "plain", weak);
	object_setInstanceVariable(obj, "strong", strong);
	object_setInstanceVariable(obj, "weak", weak);
	[strong release];
	copy = object_copy(obj, 0);

	/* A weak variable that was still known would be cleared. */
	objc_destructInstance(obj);
	((id *)obj)[3] = obj;
	[weak release];
	CHECK_EVENTS("~weak");
	CHECK_EQ(((id *)obj)[3], obj);
	CHECK(!object_getIvar(copy, class_getInstanceVariable(cls, "weak")));
	[copy release];
	CHECK_EVENTS("~strong");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
