// SPDX-License-Identifier: MIT
/* The copies of the sends that -lkobjc links into each image. */
#include "check.h"
#include "stret.h"

#include <dlfcn.h>
#include <objc/NSObject.h>
#include <objc/message.h>

/* With this stride the selectors share buckets in a table of any size. */
#define CROWD 12
#define CROWD_STRIDE 256

extern char _objc_empty_cache[];
void objc_msgSendSuper2(void);

struct large {
	long words[4];
};

@interface Base : NSObject
@end

@implementation Base
- (long)answer
{
	return 40;
}

- (struct large)large
{
	return (struct large){ { 1, 2, 3, 4 } };
}
@end

@interface Derived : Base
@end

@implementation Derived
- (long)answer
{
	return [super answer] + 2;
}
@end

static void *image_of(void *function)
{
	Dl_info info;

	REQUIRE(dladdr(function, &info));
	return info.dli_fbase;
}

TEST(the_common_sends_are_in_the_program)
{
	void *program = image_of(image_of);

	CHECK_EQ(image_of(objc_msgSend), program);
	CHECK_EQ(image_of(objc_msgSend_stret), program);
	CHECK_EQ(image_of(objc_msgSendSuper2), program);
}

TEST(dlsym_finds_the_copy_in_the_library)
{
	long (*send)(id, SEL) = dlsym(RTLD_DEFAULT, "objc_msgSend");

	CHECK(image_of(send) != image_of(image_of));
	CHECK_EQ(send([Derived new], @selector(answer)), 42);
}

/* What a library with tables of another shape would leave in every class. */
TEST(each_copy_falls_back_from_the_empty_table)
{
	Derived *object = [Derived new];

	for (int i = 0; i < 3; i++) {
		((void **)[Base class])[2] = _objc_empty_cache;
		((void **)[Derived class])[2] = _objc_empty_cache;
		CHECK_EQ([object answer], 42);
		((void **)[Derived class])[2] = _objc_empty_cache;
		CHECK_EQ([object large].words[3], 4);
	}
}

static SEL own_selector(id self, SEL selector)
{
	return selector;
}

static struct large own_selector_in_memory(id self, SEL selector)
{
	return (struct large){ { (long)selector } };
}

static void send_crowd(id plain, id stret, SEL *crowd)
{
	SEL (*send)(id, SEL) = (void *)objc_msgSend;
	SEL (*send_super)(struct objc_super *, SEL) =
		(void *)objc_msgSendSuper2;
	struct large (*send_stret)(id, SEL) = (void *)objc_msgSend_stret;
	struct objc_super to = { plain, [Derived class] };

	for (int i = 0; i < CROWD; i++) {
		CHECK_EQ(send(plain, crowd[i]), crowd[i]);
		CHECK_EQ(send_super(&to, crowd[i]), crowd[i]);
		CHECK_EQ(send_stret(stret, crowd[i]).words[0], crowd[i]);
	}
}

TEST(each_copy_finds_selectors_that_collide)
{
	id plain = [Base new], stret = [Derived new];
	SEL crowd[CROWD];
	long entries;

	for (int i = 0; i < CROWD * CROWD_STRIDE; i++) {
		char name[16];

		snprintf(name, sizeof(name), "s%d", i);
		crowd[i / CROWD_STRIDE] = sel_registerName(name);
	}
	for (int i = 0; i < CROWD; i++) {
		CHECK_EQ(((long)crowd[i] - (long)crowd[0]) %
				 (CROWD_STRIDE * 16L),
			 0);
		class_addMethod([Base class], crowd[i],
				(IMP)(void *)own_selector, ":@:");
		class_addMethod([Derived class], crowd[i],
				(IMP)(void *)own_selector_in_memory, "{?=}@:");
	}
	send_crowd(plain, stret, crowd);
	entries = kernel_entries();
	send_crowd(plain, stret, crowd);
	CHECK_EQ(kernel_entries(), entries);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
