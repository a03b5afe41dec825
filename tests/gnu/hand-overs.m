// SPDX-License-Identifier: MIT
/* Under ThreadSanitizer: the runtime alone orders each write and its read. */
#include <pthread.h>
#include <unistd.h>

#include "root.h"

static int initialized, registered, counted, step;
static id object;

@interface Writer : Root
@end

@implementation Writer
+ (void)initialize
{
	initialized = 1;
}
@end

/* Relaxed, so that it orders nothing in the sanitizer's eyes. */
static void await(int wanted)
{
	while (__atomic_load_n(&step, __ATOMIC_RELAXED) != wanted)
		usleep(1000);
}

static void reach(int next)
{
	__atomic_store_n(&step, next, __ATOMIC_RELAXED);
}

static void count(void)
{
	@synchronized(object) {
		counted++;
	}
}

static void *read_all(void *sum)
{
	await(1);
	*(int *)sum = [object name] && initialized;
	reach(2);
	await(3);
	*(int *)sum += objc_getClass("Made") && registered;
	reach(4);
	await(5);
	count();
	return NULL;
}

int main(void)
{
	pthread_t thread;
	int sum = 0;

	object = class_createInstance(CLASS(Writer), 0);
	pthread_create(&thread, NULL, read_all, &sum);
	[object name];
	[object name];
	reach(1);
	await(2);
	registered = 1;
	objc_registerClassPair(objc_allocateClassPair(Nil, "Made", 0));
	reach(3);
	await(4);
	count();
	reach(5);
	pthread_join(thread, NULL);
	return sum != 2 || counted != 2;
}
