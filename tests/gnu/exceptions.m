// SPDX-License-Identifier: MIT
/* @throw, @catch and @finally, beside C++ and the end of a thread. */

#include <objc/objc-exception.h>
#include <objc/objc-sync.h>
#include <pthread.h>

#include "root.h"

/* In exceptions-cxx.cc. */
void cxx_throw(void);
void cxx_catch(void (*function)(void));
void cxx_pass(void (*function)(void));

EMPTY_CLASS(Problem, Root);
EMPTY_CLASS(Disaster, Problem);

static id thrown, monitor;

static void throw_it(void)
{
	@throw thrown;
}

static void exit_thread(void)
{
	pthread_exit(NULL);
}

static void catch_from(void (*function)(void))
{
	@try {
		function();
	} @catch (Disaster *disaster) {
		printf("a disaster: %s\n", object_getClassName(disaster));
	} @catch (Problem *problem) {
		printf("a problem: %s\n", object_getClassName(problem));
	} @catch (id other) {
		printf("something: %s\n", object_getClassName(other));
	} @finally {
		puts("finally");
	}
}

static void rethrow(void)
{
	@try {
		throw_it();
	} @catch (Problem *problem) {
		puts("rethrowing");
		@throw;
	}
}

static void replace(void)
{
	@try {
		throw_it();
	} @catch (id first) {
		catch_from(throw_it);
		@throw [Disaster new];
	}
}

static void throw_through_cxx(void)
{
	cxx_pass(throw_it);
}

static void throw_from_monitor(void)
{
	@synchronized(monitor) {
		throw_it();
	}
}

static void note_cleanup(int *unused)
{
	puts("cleanup");
}

static void clean_up_after(void (*function)(void))
{
	__attribute__((cleanup(note_cleanup), unused)) int guard = 0;

	@try {
		function();
	} @catch (Disaster *disaster) {
		puts("not reached");
	}
}

static void cxx_through_objc(void)
{
	clean_up_after(cxx_throw);
}

static void *run_thread(void *unused)
{
	/* The exception has freed it. */
	show(objc_sync_enter(monitor));
	clean_up_after(exit_thread);
	return &thrown;
}

static int match_by_name(Class cls, id exception)
{
	printf("match %s with %s\n", object_getClassName(exception),
	       class_getName(cls));
	return cls == CLASS(Problem);
}

static void note_uncaught(id exception)
{
	printf("uncaught %s\n", object_getClassName(exception));
}

int main(void)
{
	id objects[] = {
		[Disaster new], [Problem new], CLASS(Problem), nil, [Root new]
	};
	objc_exception_matcher usual;
	pthread_t thread;
	void *result;

	monitor = [Root new];
	for (size_t i = 0; i < COUNT(objects); i++) {
		thrown = objects[i];
		catch_from(throw_it);
		catch_from(rethrow);
		catch_from(replace);
		catch_from(throw_through_cxx);
	}
	catch_from(throw_from_monitor);

	cxx_catch(cxx_through_objc);
	cxx_catch(throw_it);
	pthread_create(&thread, NULL, run_thread, NULL);
	pthread_join(thread, &result);
	show(!result);

	usual = objc_setExceptionMatcher(match_by_name);
	catch_from(throw_it);
	show(objc_setExceptionMatcher(usual) == match_by_name);
	show(usual(CLASS(Root), objects[0]));
	show(usual(Nil, nil));

	show_ending(objc_exception_throw(thrown));
	show(!objc_setUncaughtExceptionHandler(note_uncaught));
	show_ending(clean_up_after(throw_it));
}
