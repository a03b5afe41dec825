// SPDX-License-Identifier: MIT
/* When +initialize runs, and that only one runs at a time. */

#include <pthread.h>

#include "root.h"

#define THREADS 4

@interface Parent : Root
@end

EMPTY_CLASS(Child, Parent);
EMPTY_CLASS(Grandchild, Child);
EMPTY_CLASS(Sibling, Parent);
EMPTY_CLASS(Unsent, Parent);

@implementation Parent

+ (void)initialize
{
	printf("begin %s\n", class_getName(self));
	if (self == CLASS(Parent))
		show_text([[Sibling new] name]);
	show_text([[self new] name]);
	printf("end %s\n", class_getName(self));
}

@end

@interface Overridden : Root
@end

@implementation Overridden

+ (void)initialize
{
	puts("the class's own");
}

@end

@implementation Overridden (Category)

+ (void)initialize
{
	puts("the category's");
}

@end

static int running, overlaps, finished;

@interface Slow : Root
@end

@implementation Slow

+ (void)initialize
{
	if (__atomic_fetch_add(&running, 1, __ATOMIC_SEQ_CST))
		overlaps++;
	usleep(10000);
	class_setVersion(self, 1);
	finished++;
	__atomic_fetch_sub(&running, 1, __ATOMIC_SEQ_CST);
}

@end

EMPTY_CLASS(Slow0, Slow);
EMPTY_CLASS(Slow1, Slow);
EMPTY_CLASS(Slow2, Slow);

/* Returns how many classes it could use before they were ready. */
static void *use_slow_classes(void *first)
{
	Class classes[] = { CLASS(Slow0), CLASS(Slow1), CLASS(Slow2) };
	long early = 0;

	for (size_t i = 0; i < COUNT(classes); i++) {
		Class cls = classes[((size_t)first + i) % COUNT(classes)];

		[cls new];
		early += !class_getVersion(cls);
	}
	return (void *)early;
}

int main(void)
{
	pthread_t threads[THREADS];
	id unsent = class_createInstance(CLASS(Unsent), 0);
	Class made;
	void *early;

	show(!class_getInstanceMethod(CLASS(Unsent), @selector(name)));
	show(!class_copyMethodList(CLASS(Unsent), NULL));
	[Grandchild new];
	[Child new];
	[Overridden new];
	show_text([unsent name]);
	made = objc_allocateClassPair(CLASS(Child), "Made", 0);
	objc_registerClassPair(made);
	puts("registered");
	[made new];

	for (long i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, use_slow_classes, (void *)i);
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &early);
		show(early);
	}
	show(overlaps);
	show(finished);
}
