// SPDX-License-Identifier: MIT
/*
 * For either ABI: a program that is slow, leaks or is stuck. Does what each of its
 * arguments names, or else each line of its input, and answers with a number.
 */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <objc/runtime.h>

/* arm64 is tested in an emulator, where one sample can take most of a second. */
#ifdef __aarch64__
#define SLOWNESS 10L
#else
#define SLOWNESS 1L
#endif

/* Keeps a call from becoming a jump, which would leave no frame. */
#define KEEP_FRAME() __asm__ volatile("")

__attribute__((objc_root_class))
@interface Root {
	Class isa;
}
+ (id)make;
@end

@interface Account : Root
- (void)payTo:(Account *)other;
- (void)overdraw;
- (void)misspell;
@end

@interface Account (Absent)
- (void)depozit;
@end

@interface Ledger : Root
@end

@interface Receipt : Root {
	long amount;
}
@end

/* Too large for malloc's caches, which overwrite the isa of what is freed. */
@interface Poster : Root {
	char pixels[2000];
}
@end

@interface Mill : Root
- (void)grind;
@end

@interface Mill (Parts)
- (void)turn:(int)milliseconds;
+ (void)polish;
@end

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both;
static Account *alice, *bob;
static sem_t started;

@implementation Root
+ (id)make
{
	return class_createInstance(self, 0);
}
@end

@implementation Account
- (void)payTo:(Account *)other
{
	@synchronized(self) {
		pthread_barrier_wait(&both);
		@synchronized(other) {
			printf("%p\n", (void *)other);
		}
	}
}

- (void)overdraw
{
	@throw self;
}

- (void)misspell
{
	[self depozit];
	KEEP_FRAME();
}
@end

@implementation Receipt
@end

@implementation Poster
@end

@implementation Ledger
+ (void)initialize
{
	pthread_barrier_wait(&both);
	pthread_mutex_lock(&mutex);
	abort();
}
@end

/* Not through the vDSO, which on arm64 has no unwind tables. */
static long now_ms(void)
{
	struct timespec now;

	syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* It reads the clock every 20 ms or so, however fast the machine is. */
static inline __attribute__((always_inline)) void spin(int milliseconds)
{
	long now = now_ms(), end = now + SLOWNESS * milliseconds,
	     steps = 100000;

	while (now < end) {
		long start = now;

		for (long i = 0; i < steps; i++)
			KEEP_FRAME();
		now = now_ms();
		if (now - start < 10)
			steps *= 4;
	}
}

@implementation Mill
+ (void)initialize
{
}

- (void)grind
{
	[self turn:600];
	[Mill polish];
	KEEP_FRAME();
}
@end

/* clang-format off */
@implementation Mill (Parts)
- (void)turn:(int)milliseconds { spin(milliseconds); }
+ (void)polish { spin(200); }
@end
/* clang-format on */

struct start {
	void (*body)(void);
	pid_t id;
};

static void *run_thread(void *context)
{
	struct start *start = context;
	void (*body)(void) = start->body;

	start->id = gettid();
	sem_post(&started);
	body();
	return NULL;
}

static pthread_t newest_thread;

static int start_thread(void (*body)(void))
{
	struct start start = { body, 0 };

	pthread_create(&newest_thread, NULL, run_thread, &start);
	sem_wait(&started);
	return start.id;
}

static void alice_pays(void)
{
	[alice payTo:bob];
}

static void bob_pays(void)
{
	[bob payTo:alice];
}

static void open_ledger(void)
{
	[Ledger make];
}

static void lock_then_open_ledger(void)
{
	pthread_mutex_lock(&mutex);
	pthread_barrier_wait(&both);
	[Ledger make];
}

static void grind(void)
{
	[[Mill make] grind];
}

static void *volatile sink;
/* With no address randomization, this shares a mapping with the heap. */
char ballast[1 << 16];

/* Leaves 1000 receipts, among as many that are freed. */
static void leak(void)
{
	id receipts[2000];

	for (int i = 0; i < 2000; i++)
		receipts[i] = [Receipt make];
	for (int i = 0; i < 2000; i += 2)
		object_dispose(receipts[i]);
}

/* Leaves 40000 posters, which are more than one of an arena's heaps holds. */
static void flood(void)
{
	for (int i = 0; i < 40000; i++)
		sink = [Poster make];
}

/* Never has more than one receipt alive. */
static void churn(void)
{
	for (unsigned int i = 0;; i++) {
		id receipt = class_createInstance(objc_getClass("Receipt"),
						  i % 5000);

		sink = malloc(i % 3000);
		object_dispose(receipt);
		free(sink);
	}
}

static void join_the_last(void)
{
	pthread_join(newest_thread, NULL);
}

/* clang-format off */
static int do_alice(void) { return start_thread(alice_pays); }
static int do_bob(void) { return start_thread(bob_pays); }
static int do_ledger(void) { return start_thread(open_ledger); }
static int do_locker(void) { return start_thread(lock_then_open_ledger); }
static int do_miller(void) { return start_thread(grind); }
static int do_grind(void) { grind(); return 0; }
static int do_throw(void) { [alice overdraw]; return 0; }
static int do_misspell(void) { [alice misspell]; return 0; }
static int do_leak(void) { leak(); return 0; }
static int do_leaker(void) { return start_thread(leak); }
static int do_flood(void) { return start_thread(flood); }
static int do_churn(void) { return start_thread(churn); }
static int do_close(void) { return close_range(3, ~0U, 0); }
/* clang-format on */

static int do_join(void)
{
	printf("%d\n", gettid());
	join_the_last();
	return 0;
}

/* This has a mapping of its own. */
static int do_huge(void)
{
	sink = class_createInstance(objc_getClass("Mill"), 1 << 20);
	return 0;
}

/* Leaves blocks that are no objects, but might start with a class. */
static int do_decoys(void)
{
	Class *classes = malloc(4 * sizeof(Class));
	id *mixed = calloc(5, sizeof(id));
	id posters[100];

	for (int i = 0; i < 4; i++)
		classes[i] = object_getClass(alice);
	sink = classes;
	mixed[0] = (id)classes[0];
	mixed[1] = alice;
	sink = mixed;
	for (int i = 0; i < 100; i++)
		posters[i] = [Poster make];
	for (int i = 0; i < 100; i++)
		object_dispose(posters[i]);
	for (int i = 0; i < 100; i++)
		sink = malloc(class_getInstanceSize(objc_getClass("Poster")));
	return 0;
}

static int do_corrupt(void)
{
	sink = malloc(64);
	((volatile long *)sink)[-1] = 1L << 40;
	return 0;
}

static int do_worker(void)
{
	if (!fork()) {
		grind();
		_exit(0);
	}
	return wait(NULL);
}

/* It would never end if each sample started its time limit afresh. */
static int do_doze(void)
{
	struct epoll_event event;

	return epoll_wait(epoll_create1(0), &event, 1, 500);
}

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
	signals++;
}

/* Answers how many signals went missing. */
static int do_signal(void)
{
	int sent = 0;

	signal(SIGUSR1, count_signal);
	for (long end = now_ms() + 300; now_ms() < end; sent++)
		raise(SIGUSR1);
	return sent - signals;
}

/* Answers 1 once there is more input, or -1 if the wait was interrupted. */
static int do_epoll(void)
{
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = epoll_create1(0);

	epoll_ctl(epoll, EPOLL_CTL_ADD, STDIN_FILENO, &event);
	puts("0");
	return epoll_wait(epoll, &event, 1, -1);
}

#define ACTION(name) { #name, do_##name }

/* clang-format off */
static const struct action {
	const char *name;
	int (*run)(void);
} actions[] = {
	ACTION(alice), ACTION(bob), ACTION(ledger), ACTION(locker), ACTION(join),
	ACTION(epoll), ACTION(close), ACTION(grind), ACTION(miller), ACTION(worker),
	ACTION(doze), ACTION(signal), ACTION(throw), ACTION(misspell),
	ACTION(leak), ACTION(leaker), ACTION(flood), ACTION(churn), ACTION(huge),
	ACTION(decoys), ACTION(corrupt),
	{}
};
/* clang-format on */

static void act(const char *name)
{
	const struct action *action = actions;

	while (action->name && strcmp(action->name, name) != 0)
		action++;
	printf("%d\n", action->name ? action->run() : -1);
}

int main(int argc, char **argv)
{
	char name[32];

	setlinebuf(stdout);
	pthread_barrier_init(&both, NULL, 2);
	sem_init(&started, 0, 0);
	alice = [Account make];
	bob = [Account make];
	printf("%d\n", getpid());

	for (int i = 1; i < argc; i++)
		act(argv[i]);
	while (argc == 1 && scanf("%31s", name) == 1)
		act(name);
	return 0;
}
