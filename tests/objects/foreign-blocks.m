// SPDX-License-Identifier: MIT
/* With libBlocksRuntime in the process, which serves if IS_FIRST is set. */
#include <Block.h>
#include <objc/objc-arc.h>

#include "probe.h"

typedef long (^action)(void);

static action copy_with_captures(void)
{
	Probe *captured = new_probe("captured");
	__block long calls = 0;
	action inner = ^{
		return (long)strlen(captured->name) + calls++;
	};
	action outer = Block_copy(^{
		return inner();
	});

	[captured release];
	return outer;
}

TEST(a_copy_keeps_what_it_captured)
{
	action copy = copy_with_captures();

	CHECK_EVENTS("");
	CHECK_EQ(copy(), 8);
	CHECK_EQ(copy(), 9);
	Block_release(copy);
	CHECK_EVENTS("~captured");
}

TEST(blocks_are_objects)
{
	action copy = copy_with_captures();
	id global = ^{
	};

	CHECK_EQ(!!strstr(object_getClassName(copy), "Foreign"), IS_FIRST);
	CHECK([global isKindOfClass:objc_getClass("NSBlock")]);
	CHECK_EQ([[global retain] autorelease], global);
	@autoreleasepool {
		CHECK_EQ([[copy retain] autorelease], copy);
		CHECK_EQ([copy copy], copy);
		objc_release(objc_retain(copy));
		Block_release(copy);
		[copy release];
		CHECK_EVENTS("");
	}
	CHECK_EVENTS("~captured");
}

TEST(a_block_can_be_a_method)
{
	action copy = copy_with_captures();
	IMP imp = imp_implementationWithBlock(copy);

	Block_release(copy);
	CHECK_EQ(((long (*)(id, SEL))imp)(nil, NULL), 8);
	imp_removeBlock(imp);
	CHECK_EVENTS("~captured");
}

static void refer_weakly(void)
{
	action copy = copy_with_captures();
	id weak;

	objc_initWeak(&weak, copy);
	Block_release(copy);
	CHECK(!objc_loadWeakRetained(&weak));
}

TEST(a_weak_reference_never_dangles)
{
	if (IS_FIRST)
		CHECK_FATAL(refer_weakly, "libBlocksRuntime");
	else
		CHECK_QUIET(refer_weakly);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
