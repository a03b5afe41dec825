// SPDX-License-Identifier: MIT
/* The patterns of sends, each beside the same pattern of vtable calls. */
#include "pattern.h"

#include <pthread.h>

/* Long enough for a single CPU to switch between the threads several times. */
#define THREAD_RUNS 640

/* For the peers, clang applies -fno-plt only to what the source names. */
#if defined(__OBJC_GNUSTEP_RUNTIME_ABI__)
void *const peer_functions[] = { objc_msgSend, objc_msg_lookup_super };
#elif defined(__GNU_LIBOBJC__)
#include <objc/message.h>
void *const peer_functions[] = { objc_msg_lookup, objc_msg_lookup_super };
#endif

id objects[MAX_PARTS * PART_CLASSES];
long object_count;
static struct c_object *c_objects[MAX_PARTS * PART_CLASSES];

#define JUMP(receiver, name, i) \
	sum = jump_to(receivers[receiver], sum, receivers[receiver]->vtable[i]);
/* A probe reads four words more: selector, table, mask and bucket's selector. */
#define LOAD_AND_CALL(receiver, name, i)                                        \
	for (int word = 0; word < 4; word++)                                    \
		(void)((volatile c_method *)receivers[receiver]->vtable)[word]; \
	CALL(receiver, name, i)
#define JUMP_FIRST(receiver, name, i) JUMP(0, FIRST_METHOD, 0)
#define SEND_FIRST(receiver, name, i) SEND(0, FIRST_METHOD, 0)
#define CALL_FIRST(receiver, name, i) CALL(0, FIRST_METHOD, 0)
#define SEND_TO_CLASS(receiver, name, i) sum = [Factory name:sum];

PATTERN(send_each, objects, SEND, ROUND_SUM)
PATTERN(call_each, c_objects, CALL, ROUND_SUM)
PATTERN(send_first, objects, SEND_FIRST, METHOD_COUNT)
PATTERN(call_first, c_objects, CALL_FIRST, METHOD_COUNT)
PATTERN(jump_each, c_objects, JUMP, ROUND_SUM)
PATTERN(jump_first, c_objects, JUMP_FIRST, METHOD_COUNT)
PATTERN(load_each, c_objects, LOAD_AND_CALL, ROUND_SUM)
PATTERN(send_to_class, objects, SEND_TO_CLASS, ROUND_SUM)

@interface Heir : Root
@end

@implementation Heir
- (void)sendToSuper:(long)sends
{
	SUPER_PATTERN(sends);
}
@end

static void send_to_super(long count, long sends)
{
	static Heir *heir;

	if (!heir)
		heir = [Heir new];
	[heir sendToSuper:sends];
}

/* A branch that has been taken once can cost time afterwards. */
static void send_after_nil(long count, long sends)
{
	id volatile nothing = nil;

	REQUIRE(![nothing FIRST_METHOD:1]);
	send_each(count, sends);
}

struct share {
	workload_fn *run;
	long count;
	long sends;
};

static void *run_share(void *argument)
{
	struct share *share = argument;

	share->run(share->count, share->sends);
	return NULL;
}

static void on_two_threads(workload_fn *run, long count, long sends)
{
	struct share share = { run, count, sends / 2 };
	pthread_t other;

	REQUIRE(!pthread_create(&other, NULL, run_share, &share));
	run_share(&share);
	REQUIRE(!pthread_join(other, NULL));
}

static void send_on_two_threads(long count, long sends)
{
	on_two_threads(send_each, count, sends);
}

static void call_on_two_threads(long count, long sends)
{
	on_two_threads(call_each, count, sends);
}

void serve_sends(void)
{
	/* For a root of 32 methods, once round all the objects. */
	long sends = 32 * object_count;
	const struct workload workloads[] = {
		{ "one", send_first, call_first, 1, sends },
		{ "each-1", send_each, call_each, 1, sends },
		{ "each-8", send_each, call_each, 8, sends },
		{ "each", send_each, call_each, object_count, sends },
		{ "jump-one", jump_first, call_first, 1, sends },
		{ "jump-each", jump_each, call_each, 1, sends },
		{ "loads", load_each, call_each, 1, sends },
		{ "nil", send_after_nil, call_each, object_count, sends },
		{ "super", send_to_super, call_each, 1, sends },
		{ "class", send_to_class, call_each, 1, sends },
		{ "threads", send_on_two_threads, call_on_two_threads,
		  object_count, THREAD_RUNS * sends, .once = true },
		{ 0 },
	};

	for (long i = 0; i < object_count; i++)
		c_objects[i] = new_c_object();
	serve(workloads);
}

#define PARTS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)
#define DECLARE_PART(n) __attribute__((weak)) void make_objects_##n(id *);
#define PART(n) make_objects_##n,

PARTS(DECLARE_PART)

void use_classes(void)
{
	void (*const parts[MAX_PARTS])(id *) = { PARTS(PART) };

	for (int i = 0; i < MAX_PARTS && parts[i]; i++) {
		parts[i](objects);
		object_count += PART_CLASSES;
	}
	send_each(USED_OBJECTS, USED_OBJECTS / ROUND_RECEIVERS * METHOD_COUNT);
}
