// SPDX-License-Identifier: MIT
/* A child and its parent change their classes apart, while threads send. */

#include <dlfcn.h>
#include <pthread.h>

#include "root.h"

EMPTY_CLASS(Warm, Root);
EMPTY_CLASS(Cold, Root);

@interface Forking : Root
@end

@implementation Forking

+ (void)initialize
{
	show_ending(puts([[self new] name]); puts([[Cold new] name]));
}

@end

static int stop;

static const char *changed(id self, SEL sel)
{
	return "changed";
}

static void change(const char *new_class)
{
	Class made = objc_allocateClassPair(CLASS(Warm), new_class, 0);

	objc_registerClassPair(made);
	class_addMethod(CLASS(Warm), @selector(name), AS_IMP(changed), "r*@:");
	show_text([[made new] name]);
	show_text([[Cold new] name]);
	show_text(sel_getName(sel_registerName(new_class)));
}

static void *keep_sending(void *object)
{
	while (!__atomic_load_n(&stop, __ATOMIC_RELAXED)) {
		[(id)object name];
		usleep(100);
	}
	return NULL;
}

int main(void)
{
	id warm = [Warm new];
	pthread_t thread;

	show_text([warm name]);
	show_ending([Forking new]);
	pthread_create(&thread, NULL, keep_sending, warm);
	for (int i = 0; i < 5; i++)
		show_ending(change("InChild"); show_ending(puts([warm name])));
	show_ending(show(!dlopen("libinner.so", RTLD_NOW)));
	show_text([warm name]);
	show(!CLASS(InChild));
	show(!CLASS(Inner));
	change("InParent");
	show_ending(puts([warm name]));
	__atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
	pthread_join(thread, NULL);
}
