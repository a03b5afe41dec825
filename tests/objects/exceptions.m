// SPDX-License-Identifier: MIT
/* Exceptions in a program that is linked with no C++ runtime. */
#include <dlfcn.h>

#include <objc/objc-exception.h>

#include "probe.h"
#include "thrower.h"

@interface Failure : Probe
@end

@implementation Failure
@end

/* Has no -retain, nor any other method. */
OBJC_ROOT_CLASS
@interface Bare
@end

@implementation Bare
@end

@protocol Missing
- (void)missing;
@end

static void fail(void)
{
	@autoreleasepool {
		@throw [new_named([Failure class], "failure") autorelease];
	}
}

@interface Cold : NSObject
@end

@implementation Cold
+ (void)fail
{
	fail();
}

+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	if (sel == @selector(missing))
		fail();
	return NO;
}
@end

@interface Unready : NSObject
@end

@implementation Unready
+ (void)initialize
{
	event("initialize:%s", class_getName(self));
	if (self == objc_getClass("Unready")) {
		pause_here();
		fail();
	}
}
@end

@interface UnreadyChild : Unready
@end

@implementation UnreadyChild
@end

/* Logs what @body throws. A pool that is thrown out of stays open till then. */
static void attempt(void (^body)(void))
{
	@autoreleasepool {
		@try {
			body();
			event("returned");
		} @catch (Cold *exception) {
			event("cold");
		} @catch (Probe *exception) {
			event("caught:%s", exception->name);
		} @catch (id exception) {
			event("other:%s", object_getClassName(exception));
		}
	}
}

TEST(no_cxx_runtime_is_loaded_before_the_first_throw)
{
	CHECK(!dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD));
}

static void exit_through_finally(void)
{
	@try {
		pthread_exit(NULL);
	} @catch (id exception) {
		event("caught");
	} @finally {
		event("finally");
	}
}

static void end_a_thread(void)
{
	join_thread(start_thread(exit_through_finally));
	CHECK_EVENTS("finally");
}

/* In a child, where it is this unwinding that loads the C++ runtime. */
TEST(pthread_exit_runs_finally_and_is_not_caught)
{
	CHECK_QUIET(end_a_thread);
}

TEST(the_first_clause_that_fits_catches)
{
	attempt(^{
		fail();
	});
	attempt(^{
		@throw class_createInstance(objc_getClass("Bare"), 0);
	});
	attempt(^{
		@throw [Probe class];
	});
	attempt(^{
		objc_exception_throw(nil);
	});
	CHECK_EVENTS(
		"caught:failure ~failure other:Bare other:Probe other:nil");
}

TEST(an_exception_outlives_the_pools_on_its_way)
{
	@try {
		void *pool = objc_autoreleasePoolPush();

		@try {
			fail();
		} @finally {
			objc_autoreleasePoolPop(pool);
		}
	} @catch (Failure *exception) {
		event("caught");
	}
	CHECK_EVENTS("caught ~failure");
}

TEST(finally_runs_on_every_way_out)
{
	for (int way = 0; way < 3; way++) {
		attempt(^{
			@try {
				if (way == 1)
					return;
				if (way == 2)
					fail();
			} @finally {
				event("finally");
			}
		});
	}
	CHECK_EVENTS("finally returned finally returned "
		     "finally caught:failure ~failure");
}

TEST(a_handler_may_catch_another_and_then_rethrow)
{
	attempt(^{
		@try {
			fail();
		} @catch (...) {
			attempt(^{
				@throw [Cold new];
			});
			@throw;
		}
	});
	CHECK_EVENTS("cold caught:failure ~failure");
}

TEST(exceptions_pass_through_a_cold_send_and_a_resolver)
{
	attempt(^{
		[Cold fail];
	});
	CHECK_EVENTS("caught:failure ~failure");
	for (int i = 0; i < 2; i++) {
		attempt(^{
			[(id<Missing>)[Cold new] missing];
		});
		CHECK_EVENTS("caught:failure ~failure");
	}
}

static void provoke_initialize(void)
{
	attempt(^{
		[UnreadyChild class];
	});
}

/* The thread's death would end the +initialize too, and hide a lost report. */
static void provoke_and_live_on(void)
{
	provoke_initialize();
	pause_here();
}

static void wait_for_initialize(void)
{
	CHECK_EQ([Unready self], objc_getClass("Unready"));
}

TEST(rule_38_an_initialize_that_throws_is_done)
{
	pthread_t thrower = start_paused(provoke_and_live_on);
	pthread_t waiter = start_thread(wait_for_initialize);

	usleep(20000);
	sem_post(&released);
	sem_wait(&arrived);
	join_thread(waiter);
	resume_and_join(thrower);
	CHECK_EVENTS("initialize:Unready caught:failure ~failure");
	provoke_initialize();
	CHECK_EVENTS("initialize:UnreadyChild returned");
}

static void exit_if_failure(id exception)
{
	_exit([exception isKindOfClass:[Failure class]] ? 42 : 1);
}

static void fail_with_handler(void)
{
	objc_setUncaughtExceptionHandler(exit_if_failure);
	@try {
		fail();
	} @finally {
		fputs("finally", stderr);
	}
}

TEST(an_uncaught_exception_reaches_the_handler_or_aborts)
{
	struct child child = run_child(fail_with_handler);

	CHECK_EQ(child.status, 42);
	CHECK_STR(child.errors, "finally");
	CHECK_FATAL(fail, "uncaught", "Failure", " fail (");
}

static id wrap(id exception)
{
	return [new_probe("wrapper") autorelease];
}

static int match_anything(Class caught, id exception)
{
	return 1;
}

TEST(hooks_replace_and_match_exceptions)
{
	void (^throw_class)(void) = ^{
		@throw [NSObject class];
	};

	objc_setExceptionPreprocessor(wrap);
	attempt(throw_class);
	CHECK_EQ(objc_setExceptionPreprocessor(NULL), wrap);
	objc_setExceptionMatcher(match_anything);
	attempt(throw_class);
	CHECK_EQ(objc_setExceptionMatcher(NULL), match_anything);
	CHECK_EVENTS("caught:wrapper ~wrapper cold");
}

static __typeof__(throw_cxx) *loaded_throw;

static void throw_cxx_through_finally(void)
{
	@try {
		loaded_throw();
	} @catch (id exception) {
		event("caught");
	} @finally {
		event("finally");
	}
}

TEST(cxx_that_is_loaded_later_shares_the_exceptions)
{
	void *library = dlopen("libthrower.so", RTLD_NOW);
	__typeof__(call_through_cxx) *through;

	REQUIRE(library);
	through = dlsym(library, "call_through_cxx");
	loaded_throw = dlsym(library, "throw_cxx");
	attempt(^{
		through(fail);
	});
	CHECK_EVENTS("~guard caught:failure ~failure");
	through(throw_cxx_through_finally);
	CHECK_EVENTS("finally ~guard error");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
