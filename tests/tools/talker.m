// SPDX-License-Identifier: MIT
/*
 * For either ABI. Does what each line of its input names, or else each of its
 * arguments, and answers with a line that has a number.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <objc/message.h>
#include <objc/runtime.h>

#define FLOOD 2000
#define CROWD 300

#ifdef __GNU_LIBOBJC__
#define SEND(object, sel) \
	((int (*)(id, SEL))(void *)objc_msg_lookup(object, sel))(object, sel)
#else
#define SEND(object, sel) ((int (*)(id, SEL))objc_msgSend)(object, sel)
#endif

@protocol Audible
@end

@protocol Polite
@end

__attribute__((objc_root_class))
@interface Root {
	Class isa;
}
+ (id)make;
@end

@interface Base : Root <Audible> {
	int volume;
	double pitch;
}
@property int volume;
- (int)ping;
- (int)pong;
@end

@interface Base (Manners) <Polite>
#ifndef __GNU_LIBOBJC__
@property (class, readonly) int rank;
#endif
@end

@interface Derived : Base
- (int)echo;
@end

@interface Other : Root
- (int)ping;
@end

@interface Slow : Root
+ (int)tick;
@end

@interface Unused : Root
@end

static void serve(void);

/* clang-format off */
@implementation Root
+ (id)make { return class_createInstance(self, 0); }
- (id)retain { return self; }
@end

@implementation Base
@synthesize volume;
- (int)ping { return 1; }
- (int)pong { return 2; }
- (int)greet { return 3; }
+ (void)load {}
@end

@implementation Base (Manners)
- (int)greet { return 4; }
+ (int)rank { return 5; }
+ (void)load {}
@end

@implementation Derived
- (int)echo { return [super ping] + 10; }
@end

@implementation Other
- (int)ping { return 100; }
@end

@implementation Slow
+ (int)tick { return 1; }
+ (void)initialize { printf("%d\n", [self tick]); serve(); }
@end

@implementation Unused
+ (int)rest { return 6; }
@end

@implementation Unused (Restless)
+ (int)rest { return 7; }
@end
/* clang-format on */

static Derived *derived;
static Other *other;
static Base *base;
static int to_child[2];

static int forty(id self, SEL sel)
{
	return 40;
}

/* Never inlined, so that the guards of its sends are those that it has armed. */
__attribute__((noinline)) static int do_send(void)
{
	int sum = [base ping];

	sum += [base pong];
	sum += [derived ping];
	return sum + [other ping];
}

static int do_make(void)
{
	object_dispose([Derived make]);
	return 0;
}

static int do_super(void)
{
	return [derived echo];
}

static int do_ask(void)
{
	Class cls = object_getClass(base);

	return class_respondsToSelector(cls, @selector(ping)) +
	       !!class_getMethodImplementation(cls, @selector(ping)) +
	       !!class_getInstanceMethod(cls, @selector(ping)) +
	       class_respondsToSelector(cls, sel_registerName("absent"));
}

static int do_forward(void)
{
	return SEND(base, sel_registerName("absent"));
}

static int do_flood(void)
{
	int sum = 0;

	for (int i = 0; i < FLOOD; i++)
		sum += [base ping];
	return sum;
}

static int do_set(void)
{
	method_setImplementation(class_getInstanceMethod(object_getClass(base),
							 @selector(ping)),
				 (IMP)(void *)forty);
	return 0;
}

static int do_exchange(void)
{
	Class cls = object_getClass(base);

	method_exchangeImplementations(
		class_getInstanceMethod(cls, @selector(ping)),
		class_getInstanceMethod(cls, @selector(pong)));
	return 0;
}

static int do_add(void)
{
	return class_addMethod(object_getClass(derived), @selector(pong),
			       (IMP)(void *)forty, "i@:");
}

/* Makes a subclass of Base, and a selector, both named by LATE. */
static int do_late(void)
{
	const char *name = getenv("LATE") ?: "Late";
	Class cls = objc_allocateClassPair(object_getClass(base), name, 0);
	SEL sel = sel_registerName(name);
	id object;
	int result;

	class_addIvar(cls, name, sizeof(int), 2, "i");
	class_addMethod(cls, sel, (IMP)(void *)forty, "i@:");
	objc_registerClassPair(cls);
	class_addProtocol(cls, @protocol(Polite));
	object = class_createInstance(cls, 0);
	result = SEND(object, sel);
	result += SEND(object, sel);
	object_dispose(object);
	return result;
}

/* The first goes on serving inside the +initialize, until the line "return". */
static int do_tick(void)
{
	return [Slow tick];
}

static void *send_from_thread(void *tid)
{
	*(int *)tid = gettid();
	[base pong];
	return NULL;
}

static int do_thread(void)
{
	pthread_t thread;
	int tid;

	pthread_create(&thread, NULL, send_from_thread, &tid);
	pthread_join(thread, NULL);
	return tid;
}

/* The child sends, and answers in its parent's place, for each "child". */
static int do_fork(void)
{
	pid_t child = pipe(to_child) ? -1 : fork();
	char byte;

	if (child)
		return child;
	close(to_child[1]);
	while (read(to_child[0], &byte, 1) > 0)
		printf("%d\n", do_send());
	_exit(0);
}

static int do_spawn(void)
{
	if (!fork())
		_exit(do_super());
	return wait(NULL) < 0;
}

/* All the children are alive at once. */
static int do_crowd(void)
{
	int ready[2], hold[2];
	char byte = 0;

	if (pipe(ready) || pipe(hold))
		return -1;
	for (int i = 0; i < CROWD; i++) {
		if (!fork()) {
			close(hold[1]);
			[base pong];
			_exit(write(ready[1], &byte, 1) +
			      read(hold[0], &byte, 1));
		}
		if (read(ready[0], &byte, 1) != 1)
			return -1;
	}
	close(hold[1]);
	while (wait(NULL) > 0)
		continue;
	return 0;
}

static int do_haunt(void)
{
	object_dispose(other);
	return [other ping];
}

static int do_pause(void)
{
	return pause();
}

static int do_chroot(void)
{
	return chroot("/dev");
}

static int do_exec(void)
{
	return execl("/proc/self/exe", "talker", NULL);
}

#ifdef __GNU_LIBOBJC__
static IMP find_forwarder(id self, SEL sel)
{
	return (IMP)(void *)forty;
}
#else
static int do_block(void)
{
	method_setImplementation(class_getInstanceMethod(object_getClass(base),
							 @selector(pong)),
				 imp_implementationWithBlock(^(id self) {
					 return 50;
				 }));
	return [base pong];
}

static int do_move(void)
{
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
	class_setSuperclass(object_getClass(other), objc_getClass("Unused"));
	return 0;
}

static int do_retain(void)
{
	extern id objc_retain(id object);
	static id plain;

	/* NSObject's own -retain is sent only while it is traced. */
	plain = objc_retain(
		plain ?: class_createInstance(objc_getClass("NSObject"), 0));
	return objc_retain(base) == base;
}

/* Leaves the class pointing at what is not there. */
static int do_spoil(void)
{
	((void **)objc_getClass("Unused"))[4] = (void *)8;
	return 0;
}
#endif

#define ACTION(name) { #name, do_##name }

/* clang-format off */
static const struct action {
	const char *name;
	int (*run)(void);
} actions[] = {
	ACTION(send), ACTION(make), ACTION(super), ACTION(ask), ACTION(forward),
	ACTION(flood), ACTION(set), ACTION(exchange), ACTION(add), ACTION(late),
	ACTION(tick), ACTION(thread), ACTION(fork), ACTION(exec), ACTION(chroot),
	ACTION(spawn), ACTION(crowd), ACTION(haunt), ACTION(pause),
#ifndef __GNU_LIBOBJC__
	ACTION(block), ACTION(move), ACTION(retain), ACTION(spoil),
#endif
	{}
};
/* clang-format on */

static void act(const char *name)
{
	const struct action *action = actions;

	if (!strcmp(name, "child") && write(to_child[1], "", 1) == 1)
		return;
	while (action->name && strcmp(action->name, name) != 0)
		action++;
	printf("%d\n", action->name ? action->run() : -1);
}

static void serve(void)
{
	char name[32];

	while (scanf("%31s", name) == 1 && strcmp(name, "return") != 0)
		act(name);
}

int main(int argc, char **argv)
{
	setlinebuf(stdout);
#ifdef __GNU_LIBOBJC__
	__objc_msg_forward2 = find_forwarder;
#else
	objc_setForwardHandler(forty, forty);
#endif
	base = [Base make];
	derived = [Derived make];
	other = [Other make];
	printf("%d\n", getpid());

	for (int i = 1; i < argc; i++)
		act(argv[i]);
	if (argc == 1)
		serve();
	if (to_child[1]) {
		close(to_child[1]);
		wait(NULL);
	}
	return 0;
}
