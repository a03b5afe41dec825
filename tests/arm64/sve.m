// SPDX-License-Identifier: MIT
/* A miss keeps the SVE registers of a method that takes them. */
#include <arm_sve.h>

#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include "check.h"

#define MAX_LANES 32
#define KEPT 16

typedef svint64_t adder(id self, SEL sel, svbool_t lanes, svint64_t a,
			svint64_t b);

static svint64_t add(id self, SEL sel, svbool_t lanes, svint64_t a, svint64_t b)
{
	return svadd_z(lanes, a, b);
}

static void check_send(id object, SEL sel)
{
	static volatile long seed = 100;
	svbool_t all = svptrue_b64();
	svbool_t odd = svcmpne(all, svand_x(all, svindex_s64(0, 1), 1), 0);
	/* Live across the call, so in a register that the method must keep. */
	svint64_t kept = svindex_s64(seed, KEPT), sum;
	long sums[MAX_LANES], keeps[MAX_LANES];

	asm volatile("" : "+w"(kept));
	sum = ((adder *)objc_msgSend)(object, sel, odd, svindex_s64(1, 1),
				      svindex_s64(10, 10));
	svst1(all, sums, sum);
	svst1(all, keeps, kept);
	for (long i = 0; i < (long)svcntd(); i++) {
		CHECK_EQ(sums[i], i % 2 * 11 * (i + 1));
		CHECK_EQ(keeps[i], seed + KEPT * i);
	}
}

TEST(cold_and_warm_sends_keep_vectors_and_predicates)
{
	Class cls = objc_allocateClassPair([NSObject class], "Adder", 0);
	SEL sel = sel_registerName("add");
	id object;

	REQUIRE(svcntd() > 2);
	class_addMethod(cls, sel, (IMP)add, "");
	objc_registerClassPair(cls);
	object = class_createInstance(cls, 0);
	check_send(object, sel);
	check_send(object, sel);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
