// SPDX-License-Identifier: MIT
/*
 * entries LIBRARY: counts kernel entries, and prints a name and a count to a
 * line. LIBRARY holds a thousand more classes, and no +load.
 */
#include "methods.h"
#include "sample.h"

#include <dlfcn.h>
#include <objc/NSObject.h>

#define SUBCLASSES 150

#define COUNT(figure, statement)                                       \
	do {                                                           \
		long before = kernel_entries();                        \
                                                                       \
		statement;                                             \
		printf("%s %ld\n", figure, kernel_entries() - before); \
	} while (0)

/* Counts the second time that @holds is tested for each class in use. */
#define COUNT_REPEATED(figure, holds)                 \
	do {                                          \
		FOR_EACH_CLASS(holds);                \
		COUNT(figure, FOR_EACH_CLASS(holds)); \
	} while (0)

#define FOR_EACH_CLASS(holds)                                                \
	for (long i = 0; i < object_count; i++) {                            \
		id object = objects[i];                                      \
		Class cls __attribute__((unused)) = object_getClass(object); \
                                                                             \
		REQUIRE(holds);                                              \
	}

@interface Root (Absent)
- (long)absent;
@end

@interface Early : NSObject
@end

@implementation Early
+ (long)answer
{
	return 1;
}

+ (void)initialize
{
	COUNT_REPEATED("initialize", [self answer] == 1);
}
@end

@interface Parent : NSObject
@end

@implementation Parent
+ (void)initialize
{
	Class subclasses[SUBCLASSES];
	char name[32];

	if (self != [Parent class])
		return;
	for (int n = 0; n < SUBCLASSES; n++) {
		snprintf(name, sizeof(name), "Child%d", n);
		subclasses[n] = objc_allocateClassPair(self, name, 0);
		objc_registerClassPair(subclasses[n]);
	}
	COUNT_REPEATED("subclasses", [subclasses[i % SUBCLASSES] class]);
}
@end

static long forward(id self, SEL selector)
{
	return -1;
}

static bool allocates(Class cls)
{
	id instance = class_createInstance(cls, 0);
	id early = [[Early alloc] init];

	object_dispose(instance);
	[early release];
	return instance && early;
}

static void count_repeats(void)
{
	SEL first = @selector(FIRST_METHOD:);
	id early = [Early new];

	objc_setForwardHandler(forward, NULL);
	COUNT_REPEATED("send", [object FIRST_METHOD:0] == 1);
	COUNT_REPEATED("forward", [object absent] == -1);
	COUNT_REPEATED("responds",
		       class_respondsToSelector(cls, first) &&
			       !class_respondsToSelector(cls, @selector(init)));
	COUNT_REPEATED("imp", class_getMethodImplementation(cls, first));
	COUNT_REPEATED("class", objc_getClass(class_getName(cls)) == cls);
	COUNT_REPEATED("selector",
		       sel_registerName(sel_getName(first)) == first &&
			       sel_registerName(class_getName(cls)));
	COUNT_REPEATED("kind", class_getSuperclass(cls) &&
				       [early isKindOfClass:[NSObject class]] &&
				       ![early isKindOfClass:cls]);
	COUNT_REPEATED("allocate", allocates(cls));
	COUNT_REPEATED("absent",
		       !class_getInstanceMethod(cls, @selector(absent)));
	[Parent class];
}

static void count_changes(void)
{
	Class root = objc_getClass("Root"), other = [Early class];
	SEL first = @selector(FIRST_METHOD:);

	FOR_EACH_CLASS(class_getInstanceMethod(cls, first));
	class_setVersion(other, 1);
	class_addMethod(other, first, (IMP)forward, "q16@0:8");
	COUNT("unrelated", FOR_EACH_CLASS(class_getInstanceMethod(cls, first)));

	COUNT("root", {
		method_setImplementation(class_getInstanceMethod(root, first),
					 (IMP)forward);
		FOR_EACH_CLASS([object FIRST_METHOD:0] == -1);
	});
}

int main(int argc, char **argv)
{
	printf("launch %ld\n", kernel_entries());
	COUNT("first-use", use_classes());
	count_repeats();
	count_changes();
	COUNT("image", REQUIRE(argc == 2 && dlopen(argv[1], RTLD_NOW)));
	REQUIRE(objc_getClass("C1000"));
	return 0;
}
