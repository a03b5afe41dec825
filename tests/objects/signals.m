// SPDX-License-Identifier: MIT
/* Messages from a signal handler, whatever the thread was doing. */
#include <time.h>

#include "probe.h"

#define SIGNALS 600
#define PROTOCOLS 40

@protocol Parent
@end

@protocol Marked <Parent>
@end

@interface Thing : NSObject <Marked>
@property int size;
@end

@implementation Thing
@end

static Thing *thing;
static Protocol *last_protocol;
static SEL fresh_selectors[SIGNALS];
static volatile int handled;
static volatile bool is_in_handler;

/* These stand for a malloc() that the signal has interrupted. */
#define UNSAFE_IN_HANDLER(type, name, parameters, ...) \
	type __libc_##name parameters;                 \
	type name parameters                           \
	{                                              \
		if (is_in_handler)                     \
			abort();                       \
		return __libc_##name(__VA_ARGS__);     \
	}

UNSAFE_IN_HANDLER(void *, malloc, (size_t size), size)
UNSAFE_IN_HANDLER(void *, calloc, (size_t count, size_t size), count, size)
UNSAFE_IN_HANDLER(void *, realloc, (void *old, size_t size), old, size)

static void handle(int number)
{
	if (handled == SIGNALS)
		return;
	is_in_handler = true;
	if (![thing conformsToProtocol:@protocol(Parent)] ||
	    ![thing conformsToProtocol:last_protocol] ||
	    [thing respondsToSelector:fresh_selectors[handled]] ||
	    ![Thing instancesRespondToSelector:@selector(size)] ||
	    ![thing methodForSelector:@selector(hash)] ||
	    ![thing isKindOfClass:objc_getClass("NSObject")] ||
	    !class_getProperty([Thing class], "size") ||
	    !objc_getProtocol("Marked"))
		abort();
	[thing retain];
	handled++;
	is_in_handler = false;
}

static void under_signals(void (^work)(void))
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL,
				  .sigev_signo = SIGUSR1 };
	const struct itimerspec soon = { .it_value.tv_nsec = 100000 };
	NSUInteger references = [thing retainCount];
	timer_t timer;

	alarm(CHECK_CHILD_SECONDS);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handle }, NULL);
	REQUIRE(!timer_create(CLOCK_MONOTONIC, &event, &timer));
	for (handled = 0; handled < SIGNALS;) {
		int before = handled;

		timer_settime(timer, 0, &soon, NULL);
		while (handled == before)
			work();
	}
	timer_delete(timer);
	CHECK_EQ([thing retainCount], references + SIGNALS);
}

/* More protocol lists than the library has room for on its stack. */
__attribute__((constructor)) static void set_up(void)
{
	char name[32];

	thing = [Thing new];
	for (int i = 0; i < SIGNALS; i++) {
		sprintf(name, "fresh%d", i);
		fresh_selectors[i] = sel_registerName(name);
		if (i >= PROTOCOLS)
			continue;
		last_protocol = objc_allocateProtocol(name);
		objc_registerProtocol(last_protocol);
		class_addProtocol([Thing class], last_protocol);
	}
}

TEST(while_the_thread_asks_the_same_questions)
{
	under_signals(^{
		objc_getClass("Thing");
		objc_getProtocol("Marked");
		[thing conformsToProtocol:@protocol(Marked)];
	});
}

TEST(while_the_thread_makes_the_answers_out_of_date)
{
	under_signals(^{
		_objc_flush_caches([NSObject class]);
		objc_disposeClassPair(objc_allocateClassPair(Nil, "Brief", 0));
		free(objc_copyProtocolList(NULL));
		[thing conformsToProtocol:@protocol(Marked)];
	});
}

TEST(while_the_thread_counts_the_same_object)
{
	under_signals(^{
		[[thing retain] release];
	});
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
