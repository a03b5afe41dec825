// SPDX-License-Identifier: MIT
/* Exceptions between images whose C++ runtimes differ, or that have none. */
#include <fcntl.h>

#include <objc/objc-exception.h>

#include "guest-cxx.h"
#include "probe.h"

#define GUESTS 3

static const char *const names[GUESTS] = { "libguest-gnu.so",
					   "libguest-llvm.so",
					   "libguest-hidden.so" };
/* What a child works with. */
static const struct guest *outer, *inner;
static int outer_index, inner_index;

static const struct guest *load(int index)
{
	void *library = dlopen(names[index], RTLD_NOW);

	REQUIRE(library);
	return dlsym(library, "guest");
}

static void check_settled(void)
{
	CHECK_EQ(outer->in_flight(), 0);
	CHECK_EQ(inner->in_flight(), 0);
}

static void cross(void)
{
	id obj = [Probe new];
	void (^pass)(void) = ^{
		inner->pass_through(^{
			outer->throw_object(obj);
		});
	};

	outer = load(outer_index);
	inner = load(inner_index);

	CHECK_EQ(outer->catch_as_cxx(^{
		inner->throw_object(obj);
	}),
		 obj);
	CHECK_EQ(inner->catch_as_cxx(^{
		@throw obj;
	}),
		 obj);
	CHECK_EVENTS("1 1");
	CHECK_EQ(outer->catch_as_cxx(pass), obj);
	CHECK_EQ(outer->catch_as_objc(pass), obj);
	CHECK_EVENTS("1 finally 1 1 finally 1");
	@try {
		outer->carry(pass);
	} @catch (Probe *caught) {
		CHECK_EQ(caught, obj);
		CHECK_EVENTS("1 finally 1");
	}
	CHECK_EQ([obj retainCount], 1);
	check_settled();

	/* Another's C++ exception meets a @finally inside a @catch. */
	CHECK_EQ(inner->catch_int(^{
		@try {
			@throw obj;
		} @catch (id caught) {
			@try {
				inner->throw_int(5);
			} @finally {
				event("finally");
			}
		}
	}),
		 5);
	CHECK_EVENTS("finally 1");
	CHECK_EQ([obj retainCount], 1);
	check_settled();
}

TEST(an_object_crosses_between_any_two_in_either_order)
{
	for (outer_index = 0; outer_index < GUESTS; outer_index++)
		for (inner_index = 0; inner_index < GUESTS; inner_index++)
			CHECK_QUIET(cross);
}

static void note_uncaught(id obj)
{
	fputs("handler\n", stderr);
}

static void throw_to_nobody(void)
{
	inner = load(inner_index);
	inner->set_terminate();
	objc_setUncaughtExceptionHandler(note_uncaught);
	inner->throw_object([Probe new]);
}

TEST(the_programs_terminate_handler_follows_the_uncaught_handler)
{
	for (inner_index = 0; inner_index < GUESTS; inner_index++) {
		struct child child = run_child(throw_to_nobody);

		CHECK_EQ(child.status, 42);
		CHECK_CONTAINS(child.errors, "handler\nkobjc");
	}
}

static void exit_within_handlers(void)
{
	@try {
		@throw [new_probe("thrown") autorelease];
	} @catch (id caught) {
		@try {
			@try {
				pthread_exit(NULL);
			} @catch (...) {
				@try {
					@throw;
				} @finally {
					@try {
						@throw [Probe class];
					} @catch (id nested) {
						event("nested");
					}
				}
			}
		} @finally {
			event("inner");
		}
	} @finally {
		event("outer");
	}
}

static void cancel_within_finally(void)
{
	@try {
		@try {
			@throw [new_probe("thrown") autorelease];
		} @finally {
			pthread_cancel(pthread_self());
			pthread_testcancel();
		}
	} @finally {
		event("outer");
	}
}

static void exit_within_guest(void)
{
	inner->pass_through(^{
		exit_within_handlers();
	});
}

static void end_threads(void)
{
	join_thread(start_thread(exit_within_handlers));
	CHECK_EVENTS("nested inner outer ~thrown");
	join_thread(start_thread(cancel_within_finally));
	CHECK_EVENTS("outer ~thrown");
	inner = load(inner_index);
	join_thread(start_thread(exit_within_guest));
	CHECK_EVENTS("nested inner outer 0 finally ~thrown");
}

TEST(a_thread_may_end_inside_any_handler)
{
	for (inner_index = 0; inner_index < GUESTS; inner_index++)
		CHECK_QUIET(end_threads);
}

static void throw_without_descriptors(void)
{
	REQUIRE(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 32, 32 }));
	@try {
		while (open("/dev/null", O_RDONLY) >= 0)
			continue;
		@throw [Probe class];
	} @catch (id caught) {
		CHECK_EQ(errno, EMFILE);
		event("caught");
	}
	CHECK_EVENTS("caught");
	join_thread(start_thread(exit_within_handlers));
	CHECK_EVENTS("nested inner outer ~thrown");
}

static void throw_without_files(void)
{
	REQUIRE(!chroot("/proc"));
	@throw [Probe new];
}

TEST(the_first_exception_needs_no_file)
{
	CHECK_QUIET(throw_without_descriptors);
	CHECK_FATAL(throw_without_files, "uncaught", "Probe");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
