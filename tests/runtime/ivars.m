// SPDX-License-Identifier: MIT
/* Ivars slide when a superclass in another library has changed its size. */
#include "compiled.h"
#include "resized.h"
#include "tasks.h"

#define GROWN_SIZE (sizeof(Class) + GROWN_NOW)

typedef float vector16 __attribute__((vector_size(16)));
typedef float vector32 __attribute__((vector_size(32), aligned(32)));

@interface Mixed : Grown {
      @public
	char letter;
	struct {
		short low;
		double high;
	} pair;
	unsigned int three : 3;
	unsigned int : 0;
	unsigned int nine : 9;
	long double extended;
	vector16 vector;
}
@end
@implementation Mixed
@end

#define ONE_IVAR_CLASS(name, parent, type) \
	@interface name : parent {         \
	      @public                      \
		type ivar;                 \
	}                                  \
	@end                               \
	@implementation name               \
	@end

ONE_IVAR_CLASS(MixedLeaf, Mixed, char);
ONE_IVAR_CLASS(Narrow, Grown, char);
ONE_IVAR_CLASS(Wide, Grown, vector32);
ONE_IVAR_CLASS(HalfWritten, Grown, int);
ONE_IVAR_CLASS(Raced, Grown, long);
ONE_IVAR_CLASS(OverShrunk, Shrunk, long);
ONE_IVAR_CLASS(OverPadded, Padded, long);
EMPTY_CLASS(Bare, Grown);

@interface Holed : Grown {
      @public
	int hole;
	int ivar;
}
@end
@implementation Holed
@end

/* The variable that compiled code reads. Finding it realizes nothing. */
static int *offset_of(const char *cls, const char *ivar)
{
	char symbol[64];

	snprintf(symbol, sizeof(symbol), "OBJC_IVAR_$_%s.%s", cls, ivar);
	return library_symbol(RTLD_DEFAULT, symbol);
}

static long round_up(long size, long alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

TEST(all_ivars_move_by_one_aligned_delta)
{
	static const char *const names[] = { "letter", "pair",	   "three",
					     "nine",   "extended", "vector" };
	const struct compiled_class *compiled =
		library_symbol(RTLD_DEFAULT, "OBJC_CLASS_$_Mixed");
	const struct compiled_ro before = *compiled->ro;
	long delta = round_up(GROWN_SIZE - before.instance_start, 16);
	long offsets[ARRAY_SIZE(names)];
	Class cls;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		offsets[i] = *offset_of("Mixed", names[i]);
	/* The first use is through a subclass. */
	cls = class_getSuperclass([MixedLeaf class]);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		CHECK_EQ(*offset_of("Mixed", names[i]), offsets[i] + delta);
		CHECK_EQ(ivar_getOffset(
				 class_getInstanceVariable(cls, names[i])),
			 offsets[i] + delta);
	}
	CHECK_EQ(class_getInstanceSize(cls), before.instance_size + delta);
	CHECK_EQ(*offset_of("MixedLeaf", "ivar"), before.instance_size + delta);
}

TEST(nothing_overlaps)
{
	MixedLeaf *object = [MixedLeaf new];

	[object fill];
	object->letter = 'x';
	object->pair.low = -2;
	object->pair.high = 0.5;
	object->three = 5;
	object->nine = 300;
	object->extended = 1.25L;
	object->vector = (vector16){ 1, 2, 3, 4 };
	object->ivar = 'y';
	CHECK([object isFilled]);
	[object fill];
	CHECK_EQ(object->letter, 'x');
	CHECK(object->pair.low == -2 && object->pair.high == 0.5);
	CHECK(object->three == 5 && object->nine == 300);
	CHECK(object->extended == 1.25L);
	CHECK(object->vector[0] == 1 && object->vector[3] == 4);
	CHECK_EQ(object->ivar, 'y');
	CHECK_EQ((uintptr_t)&object->vector % 16, 0);
	object_dispose(object);
}

TEST(delta_follows_the_largest_alignment)
{
	CHECK([Narrow class] && [Wide class]);
	CHECK_EQ(*offset_of("Narrow", "ivar"), GROWN_SIZE);
	CHECK_EQ(*offset_of("Wide", "ivar"), round_up(GROWN_SIZE, 32));
}

TEST(class_without_ivars_grows_too)
{
	CHECK_EQ(class_getInstanceSize([Bare class]), round_up(GROWN_SIZE, 8));
}

TEST(ivars_never_move_down)
{
	CHECK_EQ(class_getInstanceSize([Shrunk class]), 16);
	CHECK_EQ(class_getInstanceSize([OverShrunk class]), 56);
	CHECK_EQ(*offset_of("OverShrunk", "ivar"), 48);
}

TEST(growth_into_padding_moves_nothing)
{
	CHECK_EQ(class_getInstanceSize([OverPadded class]), 24);
	CHECK_EQ(*offset_of("OverPadded", "ivar"), 16);
}

TEST(offsets_are_written_as_32_bits)
{
	int *offset = offset_of("HalfWritten", "ivar"), next;

#ifdef __x86_64__
	/* The variable has 64 bits. On arm64, this is the next variable. */
	offset[1] = 0x5a5a5a5a;
#endif
	next = offset[1];
	CHECK([HalfWritten class]);
	CHECK_EQ(offset[0], round_up(GROWN_SIZE, 4));
	CHECK_EQ(offset[1], next);
}

TEST(null_offset_pointer_is_skipped)
{
	struct compiled_class *compiled =
		library_symbol(RTLD_DEFAULT, "OBJC_CLASS_$_Holed");
	long hole = *offset_of("Holed", "hole");

	compiled->ro->ivars->ivars[0].offset = NULL;
	CHECK([Holed class]);
	CHECK_EQ(*offset_of("Holed", "hole"), hole);
	CHECK_EQ(*offset_of("Holed", "ivar"), round_up(GROWN_SIZE, 4) + 4);
}

static atomic_bool race_started;

static void use_raced_class(void)
{
	Raced *object;

	while (!race_started)
		sched_yield();
	object = [Raced new];
	CHECK_EQ((char *)&object->ivar - (char *)object,
		 round_up(GROWN_SIZE, 8));
	object_dispose(object);
}

TEST(racing_first_uses_slide_once)
{
	struct task tasks[4];

	for (size_t i = 0; i < ARRAY_SIZE(tasks); i++)
		start_task(&tasks[i], use_raced_class);
	race_started = true;
	for (size_t i = 0; i < ARRAY_SIZE(tasks); i++)
		join_task(&tasks[i]);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
