// SPDX-License-Identifier: MIT
/*
 * Sends while the CPU checks branch targets. The loader turns that on only for
 * an image whose every part has the mark, and Debian 12's start files lack it.
 * So this turns it on by hand, for the program and the library.
 */
#include <link.h>
#include <sys/auxv.h>

#include <objc/NSObject.h>

#include "root.h"

@interface Parent : NSObject
@end
@implementation Parent
- (long)value
{
	return 1;
}
@end

@interface Child : Parent
@end
@implementation Child
- (long)value
{
	return [super value] + 1;
}
@end

@interface Thrower : NSObject
@end
@implementation Thrower
+ (void)initialize
{
	@throw [Parent new];
}
@end

static int protect_image(struct dl_phdr_info *image, size_t size, void *flags)
{
	if (*image->dlpi_name && !strstr(image->dlpi_name, "/libkobjc.so"))
		return 0;
	for (int i = 0; i < image->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &image->dlpi_phdr[i];
		uintptr_t start = image->dlpi_addr + segment->p_vaddr;
		size_t slack = start % getpagesize();

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			REQUIRE(!mprotect((void *)(start - slack),
					  segment->p_memsz + slack,
					  PROT_READ | PROT_EXEC | (long)flags));
	}
	return 0;
}

static void call_past_a_landing_pad(void)
{
	void (*volatile entry)(id, SEL) = (void *)((char *)objc_msgSend + 4);

	entry(nil, NULL);
}

TEST(the_cpu_checks)
{
	CHECK_EQ(run_child(call_past_a_landing_pad).signal, SIGILL);
}

TEST(sends_cold_and_warm)
{
	long (*volatile own)(id, SEL) = (void *)objc_msgSend;
	long (*shared)(id, SEL) = library_symbol(RTLD_DEFAULT, "objc_msgSend");
	id object = [Child new];

	for (int warm = 0; warm < 2; warm++) {
		CHECK_EQ([object value], 2);
		CHECK_EQ(own(object, @selector(value)), 2);
		CHECK_EQ(shared(object, @selector(value)), 2);
	}
}

TEST(both_markers)
{
	Class cls = fresh_class([Child class]);
	id object = [cls new];

	survive_unknown_messages();
	for (int warm = 0; warm < 2; warm++)
		CHECK_EQ([object other], FORWARDED);
	/* That leaves a miss marker in place of the forward marker. */
	add_method(cls, numbered_selector(0), return_3);
	CHECK_EQ([object other], FORWARDED);
}

TEST(a_block_and_a_method_called_by_hand)
{
	long (*volatile invoke)(id, Method) = (void *)method_invoke;
	Class cls = fresh_class([Parent class]);

	class_addMethod(cls, @selector(other),
			imp_implementationWithBlock(^(id self) {
				return 3L;
			}),
			LONG_METHOD);
	CHECK_EQ([[cls new] other], 3);
	CHECK_EQ(invoke([cls new],
			class_getInstanceMethod(cls, @selector(other))),
		 3);
}

TEST(an_exception_passes_the_trampoline)
{
	@try {
		[Thrower self];
	} @catch (Parent *thrown) {
		event("caught");
	}
	CHECK_EVENTS("caught");
}

/* It has the mark, so the loader protects it before its constructor runs. */
TEST(a_marked_plug_in)
{
	void *plugin = open_library("libmarked.so", 0);
	long (*entry)(void) = library_symbol(plugin, "standalone_entry");

	CHECK_EQ(entry(), 42);
	CHECK_EVENTS("load initialize");
	CHECK(!dlclose(plugin));
}

int main(int argc, char **argv)
{
	int status;

	if (!(getauxval(AT_HWCAP2) & HWCAP2_BTI)) {
		puts("the CPU does not check branch targets");
		return 77;
	}
	dl_iterate_phdr(protect_image, (void *)PROT_BTI);
	status = run_tests(argc, argv);
	dl_iterate_phdr(protect_image, NULL);
	return status;
}
