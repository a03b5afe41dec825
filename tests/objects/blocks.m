// SPDX-License-Identifier: MIT
/* Blocks without ARC, and blocks as methods. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <Block.h>

#include "probe.h"

struct wide {
	long words[4];
};

@protocol Added
- (double)add:(int)a b:(double)b c:(long)c d:(long)d e:(long)e f:(long)f;
- (struct wide)fill:(long)value;
@end

TEST(a_heap_block_retains_what_it_captured)
{
	Probe *captured = new_probe("captured");
	__block Probe *unowned = new_probe("unowned");
	int (^inner)(void) = ^{
		return (int)strlen(captured->name) + !unowned;
	};
	int (^outer)(void) = [^{
		return inner();
	} copy];

	[captured release];
	[unowned release];
	CHECK_EVENTS("~unowned");
	CHECK_EQ(outer(), 8);
	CHECK_EQ(Block_copy(outer), outer);
	CHECK_EQ([outer retainCount], 2);
	[outer release];
	CHECK_EVENTS("");
	Block_release(outer);
	CHECK_EVENTS("~captured");
}

TEST(only_a_copy_moves_a_block)
{
	int value = 1;
	id stack = ^{
		return value;
	};
	id global = ^{
	};
	id heap = [stack copy];

	CHECK_EQ([stack retain], stack);
	CHECK_EQ([global copy], global);
	for (int i = 0; i < 3; i++) {
		[stack release];
		[global release];
	}
	CHECK_EQ([stack class], objc_getClass("__NSStackBlock__"));
	CHECK_EQ([global class], objc_getClass("__NSGlobalBlock__"));
	CHECK_EQ([heap class], objc_getClass("__NSMallocBlock__"));
	[heap release];
}

TEST(a_block_can_be_a_method)
{
	id obj = [Probe new];
	long base = 100;

	class_addMethod([Probe class], @selector(add:b:c:d:e:f:),
			imp_implementationWithBlock(^(id self, int a, double b,
						      long c, long d, long e,
						      long f) {
				CHECK_EQ(self, obj);
				return b + (double)(base + a + c + d + e + f);
			}),
			"d@:idqqqq");
	class_addMethod([Probe class], @selector(fill:),
			imp_implementationWithBlock(^(id self, long value) {
				CHECK_EQ(self, obj);
				return (struct wide){ { base, 0, 0, value } };
			}),
			"{wide=[4q]}@:q");
	CHECK([obj add:1 b:0.5 c:2 d:4 e:8 f:16] == 131.5);
	CHECK_EQ([obj fill:7].words[0], 100);
	CHECK_EQ([obj fill:7].words[3], 7);
}

static IMP removed;

static void call_removed(void)
{
	removed();
}

TEST(an_imp_owns_its_block_until_removed)
{
	id captured = new_probe("captured");

	removed = imp_implementationWithBlock(^{
		return captured;
	});
	[captured release];
	CHECK_EQ(((id(^)(void))imp_getBlock(removed))(), captured);
	CHECK(!imp_getBlock((IMP)((char *)removed + 1)));
	CHECK(!imp_removeBlock(call_removed) && !imp_getBlock(NULL));
	CHECK_EVENTS("");
	CHECK(imp_removeBlock(removed));
	CHECK_EVENTS("~captured");
	CHECK(!imp_removeBlock(removed) && !imp_getBlock(removed));
	CHECK_FATAL(call_removed, "imp_removeBlock");
}

/* Not zero to begin with, where the kernel makes the heap executable. */
static int writable_executable_mappings(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[512];
	int count = 0;

	REQUIRE(maps);
	while (fgets(line, sizeof(line), maps))
		count += strstr(line, " rwx") != NULL;
	fclose(maps);
	return count;
}

TEST(many_imps_need_no_page_both_writable_and_executable)
{
	int before = writable_executable_mappings();
	static IMP imps[1000];

	for (long i = 0; i < 1000; i++)
		imps[i] = imp_implementationWithBlock(^{
			return i;
		});
	CHECK_EQ(writable_executable_mappings(), before);
	for (long i = 0; i < 1000; i++) {
		CHECK_EQ(((long (*)(id, SEL))imps[i])(nil, NULL), i);
		CHECK(imp_removeBlock(imps[i]));
	}
}

/* PR_SET_MDWE, or before Linux 6.3 the part of systemd's filter that matters. */
static void deny_executable_memory(void)
{
	enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, args[2])),
		BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(rules) / sizeof(*rules), rules };

	REQUIRE(!prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0) ||
		!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

static void make_imps_under_mdwe(void)
{
	static IMP imps[10000];

	deny_executable_memory();
	for (long i = 0; i < 10000; i++)
		imps[i] = imp_implementationWithBlock(^{
			return i;
		});
	for (long i = 0; i < 10000; i++)
		CHECK_EQ(((long (*)(id, SEL))imps[i])(nil, NULL), i);
	CHECK(imp_removeBlock(imps[9999]));
}

/* As under systemd's MemoryDenyWriteExecute=. */
TEST(imps_need_no_right_to_make_memory_executable)
{
	CHECK_QUIET(make_imps_under_mdwe);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
