// SPDX-License-Identifier: MIT
/*
 * Single-steps warm sends, with either runtime. Emulation would hide a missing
 * acquire, so this looks for the instruction. It also prints how many there are,
 * from the start of a function that only sends until that returns.
 */
#include <elf.h>
#include <stdint.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#include <objc/runtime.h>

#include "check.h"

#define LDAR 0xc8dffc00
#define LDAR_MASK 0xfffffc00
#define REGISTER_MASK 31
#define LINK_REGISTER 30
#define WARMING_SENDS 4

typedef long sender(id receiver);

struct walk {
	int instructions;
	int acquires;
	/* What the last of them loaded. */
	uintptr_t acquired;
};

__attribute__((objc_root_class))
@interface Base {
	Class isa;
}
@end
@implementation Base
- (long)value
{
	return 1;
}
@end

/* It is added at run time, so kobjc-inline leaves it to its probe. */
@interface Base (Added)
- (long)unguessed;
@end

@interface Derived : Base
@end
@implementation Derived
- (long)inherited
{
	return [super value];
}
@end

static struct user_regs_struct step(pid_t pid)
{
	struct user_regs_struct state;
	struct iovec vector = { &state, sizeof(state) };
	int status;

	REQUIRE(!ptrace(PTRACE_SINGLESTEP, pid, NULL, NULL));
	REQUIRE(waitpid(pid, &status, 0) == pid && WIFSTOPPED(status));
	REQUIRE(!ptrace(PTRACE_GETREGSET, pid, NT_PRSTATUS, &vector));
	return state;
}

static struct walk follow(pid_t pid, sender *function)
{
	struct user_regs_struct state;
	struct walk walk = { 0 };
	uintptr_t end;

	do
		state = step(pid);
	while (state.pc != (uintptr_t)function);

	for (end = state.regs[LINK_REGISTER]; state.pc != end;) {
		uint32_t instruction = *(const uint32_t *)state.pc;

		state = step(pid);
		walk.instructions++;
		if ((instruction & LDAR_MASK) != LDAR)
			continue;
		walk.acquires++;
		walk.acquired = state.regs[instruction & REGISTER_MASK];
	}
	return walk;
}

static struct walk walk_through(sender *volatile function, id receiver)
{
	struct walk walk;
	pid_t pid = fork();

	if (!pid) {
		for (int i = 0; i < WARMING_SENDS; i++)
			function(receiver);
		REQUIRE(!ptrace(PTRACE_TRACEME, 0, NULL, NULL));
		raise(SIGSTOP);
		_exit((int)function(receiver));
	}
	REQUIRE(waitpid(pid, NULL, 0) == pid);
	walk = follow(pid, function);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	printf("# %d instructions, %d of them acquires\n", walk.instructions,
	       walk.acquires);
	return walk;
}

static IMP method(const char *name)
{
	return method_getImplementation(class_getInstanceMethod(
		objc_getClass("Derived"), sel_registerName(name)));
}

static void check_acquires_the_method(sender *function)
{
	id receiver = class_createInstance(objc_getClass("Derived"), 0);

	[receiver value];
	CHECK_EQ(walk_through(function, receiver).acquired, method("value"));
}

static long call_through_table(id receiver)
{
	return (**(sender ***)receiver)(receiver);
}

TEST(a_call_through_a_table_acquires_nothing)
{
	sender *table = (void *)method("value"), **object = &table;

	CHECK_EQ(walk_through(call_through_table, (id)&object).acquires, 0);
}

static long send_value(id receiver)
{
	return [receiver value];
}

TEST(a_send_acquires_the_method)
{
	check_acquires_the_method(send_value);
}

static long send_unguessed(id receiver)
{
	return [receiver unguessed];
}

TEST(so_does_one_that_is_not_guessed)
{
	class_addMethod(objc_getClass("Base"), @selector(unguessed),
			method("value"), "q@:");
	check_acquires_the_method(send_unguessed);
}

TEST(a_send_to_super_acquires_the_method)
{
	check_acquires_the_method((void *)method("inherited"));
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
