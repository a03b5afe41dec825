// SPDX-License-Identifier: MIT
/*
 * Sends that kobjc-inline has a guess for, right or wrong, and their nearest
 * kin. root.m is compiled as a part of this file, so its methods are in sight.
 * A send remembers what it has met, so each workload has a function of its own.
 */
#include "guesses.h"

#define SEND_FAR(receiver, name, i) sum = [receivers[receiver] name##Far:sum];
#define SEND_LARGE(receiver, name, i) \
	sum = [receivers[receiver] name##Large:sum].sum;
#define SEND_FAR_LARGE(receiver, name, i) \
	sum = [receivers[receiver] name##FarLarge:sum].sum;
#define CALL_LARGE(receiver, name, i) \
	sum = receivers[receiver]->vtable[i](receivers[receiver], sum).sum;

/* One send in a loop, with no neighbour. */
#define ALONE(function, array, STEP)                                           \
	__attribute__((noinline)) static void function(long count, long sends) \
	{                                                                      \
		__typeof__(*(array)) *receivers = (array);                     \
		long sum = 0;                                                  \
                                                                               \
		for (long left = sends; left > 0; left--) {                    \
			STEP(0, FIRST_METHOD, 0)                               \
		}                                                              \
		REQUIRE(sum == sends);                                         \
	}

/* clang-format off */
#define LARGE_METHOD(receiver, name, i) \
	- (struct large)name##Large:(long)sum \
	{ return (struct large){ sum + (i) + 1 }; }
#define LARGE_FUNCTION(receiver, name, i) \
	static struct large name##_large(struct c_large_object *self, long sum) \
	{ return (struct large){ sum + (i) + 1 }; }
#define LARGE_ENTRY(receiver, name, i) [i] = name##_large,
/* clang-format on */

/* clang-format off */
#define DECLARE_FAR(receiver, name, i) \
	- (long)name##Far:(long)sum; \
	- (struct large)name##FarLarge:(long)sum;
/* clang-format on */

@interface Far (Methods)
ROUND(DECLARE_FAR)
@end

@interface Heir : Root
@end

@implementation Heir
ROUND(LARGE_METHOD)

- (void)sendToSuper:(long)sends
{
	SUPER_PATTERN(sends);
}
@end

ROUND(LARGE_FUNCTION)

id objects[MAX_PARTS * PART_CLASSES], roots[1], fars[1];
Heir *heirs[1];
struct c_object *c_objects[PART_CLASSES], *far_c_objects[] = { &far_c_object };

static __typeof__(*far_c_large_object.vtable) large_vtable[] = { ROUND(
	LARGE_ENTRY) };
static struct c_large_object c_large_object = { large_vtable };
struct c_large_object *c_large_objects[] = { &c_large_object };
struct c_large_object *far_c_large_objects[] = { &far_c_large_object };

PATTERN(send_own, roots, SEND, ROUND_SUM)
PATTERN(send_inherited, objects, SEND, ROUND_SUM)
PATTERN(send_to_many, objects, SEND, ROUND_SUM)
PATTERN(send_large, heirs, SEND_LARGE, ROUND_SUM)
PATTERN(send_wrong, fars, SEND, ROUND_SUM)
PATTERN(send_far, fars, SEND_FAR, ROUND_SUM)
PATTERN(send_far_large, fars, SEND_FAR_LARGE, ROUND_SUM)
PATTERN(call_each, c_objects, CALL, ROUND_SUM)
PATTERN(call_far, far_c_objects, CALL, ROUND_SUM)
PATTERN(call_large, c_large_objects, CALL_LARGE, ROUND_SUM)
PATTERN(call_far_large, far_c_large_objects, CALL_LARGE, ROUND_SUM)
ALONE(send_alone, objects, SEND)
ALONE(send_wrong_alone, fars, SEND)
ALONE(call_alone, c_objects, CALL)
ALONE(call_far_alone, far_c_objects, CALL)

static void send_to_super(long count, long sends)
{
	[heirs[0] sendToSuper:sends];
}

void make_objects_0(id *objects);

int main(void)
{
	const long sends = METHOD_COUNT * PART_CLASSES;
	const struct workload workloads[] = {
		{ "own", send_own, call_each, 1, sends },
		{ "inherited", send_inherited, call_each, 1, sends },
		{ "virtual", send_inherited, call_virtual, 1, sends },
		{ "alone", send_alone, call_alone, 1, sends },
		{ "super", send_to_super, call_each, 1, sends },
		{ "large", send_large, call_large, 1, sends },
		{ "each-8", send_to_many, call_each, 8, sends },
		{ "each", send_to_many, call_each, PART_CLASSES, sends },
		{ "wrong", send_wrong, call_far, 1, sends },
		{ "wrong-alone", send_wrong_alone, call_far_alone, 1, sends },
		{ "far", send_far, call_far, 1, sends },
		{ "far-large", send_far_large, call_far_large, 1, sends },
		{ 0 },
	};

	make_objects_0(objects);
	for (int i = 0; i < PART_CLASSES; i++)
		c_objects[i] = new_c_object();
	roots[0] = [Root new];
	heirs[0] = [Heir new];
	fars[0] = [Far new];
	serve(workloads);
	return 0;
}
