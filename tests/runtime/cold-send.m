// SPDX-License-Identifier: MIT
/* A send that misses runs other code, and must hide that from the method. */
#include <execinfo.h>
#include <sys/time.h>

#include "registers.h"
#include "root.h"

struct vector_size {
	size_t bytes;
	void (*call)(void *entry, const struct registers *arguments);
	void (*capture)(void);
	void (*clobber)(void);
};

struct messenger {
	const char *name;
	void *entry;
	bool stret;
	enum { TO_RECEIVER, FROM_CLASS, FROM_SUPERCLASS } start;
};

/* How the message reaches the function that captures its arguments. */
enum route { IMPLEMENTED, RESOLVED, UNKNOWN };

struct registers captured;
#ifdef __x86_64__
static struct vector_size vectors = { 16, call_xmm, capture_xmm, clobber_xmm };
#else
static struct vector_size vectors = { 16, call_q, capture_q, clobber_q };
#endif
static enum route route;
static int disturbances;

static void disturb(void)
{
	disturbances++;
	errno = ENOTTY;
	vectors.clobber();
}

@interface Disturber : Root
@end
@implementation Disturber
+ (void)initialize
{
	disturb();
}

+ (BOOL)resolveInstanceMethod:(SEL)sel
{
	if (route == RESOLVED)
		class_addMethod(self, sel, (IMP)vectors.capture, "v@:");
	disturb();
	return route == RESOLVED;
}

- (double)sum:(int)count, ...
{
	va_list terms;
	double sum = 0;

	va_start(terms, count);
	while (count--)
		sum += va_arg(terms, double) * va_arg(terms, int);
	va_end(terms);
	return sum;
}
@end

static void check_messenger(const struct messenger *messenger)
{
	Class cls = fresh_class([Disturber class]);
	Class subclass = fresh_class(cls);
	id object = instance(messenger->start == TO_RECEIVER ? cls : subclass);
	struct objc_super super = { object, messenger->start == FROM_CLASS ?
						    cls :
						    subclass };
	struct registers sent;
	struct registers expected;

	add_method(subclass, @selector(value), return_1);
	if (route == IMPLEMENTED)
		class_addMethod(cls, @selector(value), (IMP)vectors.capture,
				"v@:");
	for (size_t i = 0; i < sizeof(sent); i++)
		((unsigned char *)&sent)[i] = i % 199 + 1;
	for (int i = 0; i < 8; i++)
		memset(sent.vectors[i] + vectors.bytes, 0, 64 - vectors.bytes);
	sent.integers[messenger->stret] = (long)object;
	sent.integers[messenger->stret + 1] =
		(long)(void *)sel_registerName("value");
	expected = sent;
	if (messenger->start != TO_RECEIVER)
		sent.integers[messenger->stret] = (long)&super;

	disturbances = 0;
	for (int warm = 0; warm < 3; warm++) {
		memset(&captured, 0, sizeof(captured));
		errno = EDOM;
		vectors.call(messenger->entry, &sent);
		CHECK_EQ(errno, EDOM);
		check_that(CHECK_HERE,
			   !memcmp(&captured, &expected, sizeof(expected)),
			   "%s changed an argument on route %d, send %d",
			   messenger->name, route, warm);
	}
	CHECK(disturbances > 0);
}

static void check_messengers(struct vector_size size)
{
	const struct messenger messengers[] = {
		{ "plain", objc_msgSend, false, TO_RECEIVER },
		{ "Super", objc_msgSendSuper, false, FROM_CLASS },
		{ "Super2", library_symbol(RTLD_DEFAULT, "objc_msgSendSuper2"),
		  false, FROM_SUPERCLASS },
#ifdef __x86_64__
		{ "fpret", objc_msgSend_fpret, false, TO_RECEIVER },
		{ "fp2ret", objc_msgSend_fp2ret, false, TO_RECEIVER },
		{ "stret", objc_msgSend_stret, true, TO_RECEIVER },
		{ "Super_stret", objc_msgSendSuper_stret, true, FROM_CLASS },
		{ "Super2_stret",
		  library_symbol(RTLD_DEFAULT, "objc_msgSendSuper2_stret"),
		  true, FROM_SUPERCLASS },
#endif
	};

	vectors = size;
	objc_setForwardHandler(size.capture, size.capture);
	for (route = IMPLEMENTED; route <= UNKNOWN; route++)
		for (size_t i = 0; i < ARRAY_SIZE(messengers); i++)
			check_messenger(&messengers[i]);
}

TEST(keeps_128_bit_vectors)
{
	check_messengers(vectors);
}

#ifdef __x86_64__
TEST(keeps_256_bit_vectors)
{
	if (__builtin_cpu_supports("avx"))
		check_messengers((struct vector_size){
			32, call_ymm, capture_ymm, clobber_ymm });
	else
		skip("the CPU has no AVX");
}

TEST(keeps_512_bit_vectors)
{
	if (__builtin_cpu_supports("avx512f"))
		check_messengers((struct vector_size){
			64, call_zmm, capture_zmm, clobber_zmm });
	else
		skip("the CPU has no AVX-512");
}
#endif

TEST(keeps_variadic_arguments)
{
	Disturber *object = instance(fresh_class([Disturber class]));

	disturbances = 0;
	CHECK(([object sum:9, 1.0, 1, 2.0, 2, 3.0, 3, 4.0, 4, 5.0, 5, 6.0, 6,
			   7.0, 7, 8.0, 8, 9.0, 9]) == 285);
	CHECK_EQ(disturbances, 1);
}

static void *frames[64];
static int frame_count;

@interface Traced : Root
@end
@implementation Traced
+ (void)initialize
{
	frame_count = backtrace(frames, ARRAY_SIZE(frames));
}

+ (long)value
{
	return 1;
}
@end

TEST(can_be_unwound)
{
	bool found = false;

	CHECK_EQ([Traced value], 1);
	for (int i = 0; i < frame_count; i++)
		found |= frames[i] == __builtin_return_address(0);
	CHECK(found);
}

#define SIGNAL_SENDS 64

static id signalled;
static SEL signal_selectors[SIGNAL_SENDS];
static volatile sig_atomic_t signal_sends;
static volatile sig_atomic_t signal_faults;

static void send_from_handler(int signal)
{
	if (signal_sends == SIGNAL_SENDS)
		return;
	signal_faults += ask(signalled, signal_selectors[signal_sends]) != 2;
	signal_sends++;
}

static void prepare_signals(void)
{
	const struct sigaction action = { .sa_handler = send_from_handler,
					  .sa_flags = SA_ONSTACK | SA_RESTART };
	Class cls = fresh_class([Root class]);

	signalled = [cls new];
	signal_sends = 0;
	for (int i = 0; i < SIGNAL_SENDS; i++) {
		signal_selectors[i] = numbered_selector(i);
		add_method(cls, signal_selectors[i], return_2);
	}
	REQUIRE(!sigaction(SIGALRM, &action, NULL));
}

TEST(misses_on_a_signal_stack)
{
	static char memory[32768];
	const stack_t stack = { .ss_sp = memory, .ss_size = sizeof(memory) };
	long entries;

	REQUIRE(!sigaltstack(&stack, NULL));
	prepare_signals();
	entries = kernel_entries();
	raise(SIGALRM);
	CHECK(kernel_entries() > entries);
	CHECK_EQ(signal_sends, 1);
	CHECK_EQ(signal_faults, 0);
}

/* The handler interrupts misses, changes, malloc() and fork(). */
TEST(misses_in_a_handler_that_interrupts_the_runtime)
{
	const struct itimerval often = { { 0, 3000 }, { 0, 3000 } };
	const struct itimerval never = { 0 };

	prepare_signals();
	REQUIRE(!setitimer(ITIMER_REAL, &often, NULL));
	for (int round = 0; signal_sends < SIGNAL_SENDS; round++) {
		Class cls = fresh_class([Root class]);

		add_method(cls, @selector(value), return_1);
		CHECK_EQ(ask((id)cls, @selector(class)), cls);
		objc_disposeClassPair(cls);
		class_replaceMethod(
			object_getClass(signalled),
			signal_selectors[signal_sends % SIGNAL_SENDS],
			(IMP)return_2, LONG_METHOD);
		if (round % 32 == 0) {
			pid_t pid = fork();

			if (!pid)
				_exit(0);
			CHECK_EQ(waitpid(pid, NULL, 0), pid);
		}
	}
	REQUIRE(!setitimer(ITIMER_REAL, &never, NULL));
	CHECK_EQ(signal_faults, 0);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
