// SPDX-License-Identifier: MIT
/* Vectors that are wider than malloc() aligns, and than an xmm register. */
#include <Block.h>
#include <objc/message.h>

#include "probe.h"

#define TRIES 32

typedef double ymm __attribute__((vector_size(32), aligned(32)));
typedef double zmm __attribute__((vector_size(64), aligned(64)));

@interface Wide : NSObject {
	ymm vector;
}
@end

@implementation Wide
@end

@interface WideChild : Wide {
	char letter;
}
@end

@implementation WideChild
@end

@interface Wider : WideChild {
	zmm wider;
}
@end

@implementation Wider
@end

/* Keeps the compiler from assuming the answer, and moves malloc() on. */
static bool is_aligned(const void *volatile address, size_t alignment)
{
	static void *volatile gap;

	gap = malloc(24);
	return gap && !((uintptr_t)address % alignment);
}

static void check_ivar(Class cls, const char *name, size_t alignment)
{
	ptrdiff_t offset = ivar_getOffset(class_getInstanceVariable(cls, name));

	for (int i = 0; i < TRIES; i++) {
		char *made[] = { (char *)[cls new],
				 (char *)class_createInstance(cls, i),
				 (char *)object_copy([cls new], 0) };

		for (int way = 0; way < 3; way++)
			CHECK(is_aligned(made[way] + offset, alignment) &&
			      !made[way][offset]);
		[(id)made[i % 3] release];
	}
}

TEST(an_instance_is_as_aligned_as_any_ivar_that_it_has)
{
	check_ivar([Wide class], "vector", 32);
	check_ivar([WideChild class], "vector", 32);
	check_ivar([Wider class], "wider", 64);
	check_ivar(objc_duplicateClass([Wider class], "Copy", 0), "wider", 64);
}

TEST(so_is_one_of_a_class_made_at_run_time)
{
	Class cls = objc_allocateClassPair([Wide class], "Made", 0);

	check_ivar(cls, "vector", 32);
	CHECK(class_addIvar(cls, "page", 4096, 12, "?"));
	objc_registerClassPair(cls);
	check_ivar(cls, "page", 4096);
}

TEST(a_block_on_the_heap_keeps_its_captures_aligned)
{
	for (int i = 0; i < TRIES; i++) {
		__block zmm shared = { i };
		ymm captured = { i };
		zmm wider = { i };
		bool (^narrow)(void) = Block_copy(^{
			return (bool)(is_aligned(&captured, 32) &&
				      captured[0] == i);
		});
		bool (^wide)(void) = Block_copy(^{
			return (bool)(is_aligned(&wider, 64) &&
				      is_aligned(&shared, 64) &&
				      shared[0] == i);
		});

		CHECK(narrow() && wide());
		Block_release(narrow);
		[wide release];
	}
}

#ifdef __x86_64__
/* The library's function, and this image's copy. */
#define CHECK_NIL_CLEARS(type, feature)                                        \
	__attribute__((target(feature))) static void check_##type(void *send)  \
	{                                                                      \
		type ones = (type){ 0 } + 1;                                   \
		type result = ((type(*)(id, SEL, type))send)(nil, NULL, ones); \
                                                                               \
		for (size_t i = 0; i < sizeof(type) / sizeof(double); i++)     \
			CHECK(result[i] == 0);                                 \
	}                                                                      \
	TEST(a_message_to_nil_clears_a_whole_##type##_register)                \
	{                                                                      \
		if (!__builtin_cpu_supports(feature)) {                        \
			skip("the CPU lacks " feature);                        \
			return;                                                \
		}                                                              \
		check_##type(dlsym(RTLD_DEFAULT, "objc_msgSend"));             \
		check_##type((void *)objc_msgSend);                            \
	}

CHECK_NIL_CLEARS(ymm, "avx")
CHECK_NIL_CLEARS(zmm, "avx512f")
#endif

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
