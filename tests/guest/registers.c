// SPDX-License-Identifier: MIT
/* An x86-64 guest treats registers as a real machine does: see uml.patch. */
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/user.h>
#include <xmmintrin.h>

#include "check.h"

#define INTERRUPTIONS 200
#define DIRECTION_FLAG 0x400
#define DEBUG_REGISTER(n) (offsetof(struct user, u_debugreg) + 8L * (n))
/* For debug register 7: the first address, for writes of 8 bytes. */
#define WATCH_WRITES 0x90001L

__attribute__((target("avx512f"))) static void clear_vectors(int signal)
{
	asm volatile("vpxord %%zmm1, %%zmm1, %%zmm1\n"
		     "vpxord %%zmm31, %%zmm31, %%zmm31\n"
		     "kxorw %%k7, %%k7, %%k7"
		     :
		     :
		     : "xmm1", "xmm31", "k7");
}

__attribute__((target("avx512f"))) static void check_vectors(void)
{
	long low[8], high[8], call = SYS_kill;
	int mask;

	signal(SIGUSR1, clear_vectors);
	asm volatile("vpternlogd $255, %%zmm1, %%zmm1, %%zmm1\n"
		     "vpternlogd $255, %%zmm31, %%zmm31, %%zmm31\n"
		     "kxnorw %%k7, %%k7, %%k7\n"
		     "syscall\n"
		     "vmovdqu64 %%zmm1, %0\n"
		     "vmovdqu64 %%zmm31, %1\n"
		     "kmovw %%k7, %2"
		     : "=m"(low), "=m"(high), "=r"(mask), "+a"(call)
		     : "D"(getpid()), "S"(SIGUSR1)
		     : "rcx", "r11", "xmm1", "xmm31", "k7", "memory");
	for (int i = 0; i < 8; i++)
		CHECK(low[i] == -1 && high[i] == -1);
	CHECK_EQ(mask, 0xffff);
}

TEST(a_signal_keeps_the_avx512_registers)
{
	if (__builtin_cpu_supports("avx512f"))
		check_vectors();
	else
		skip("the CPU lacks AVX-512");
}

static volatile size_t length = 200;
static volatile sig_atomic_t interruptions;
static char copies[2][256];

static void copy_zeroes(int signal)
{
	static const char zeroes[256];

	memcpy(copies[1], zeroes, length);
	interruptions++;
}

TEST(an_interrupted_memcpy_copies_its_own_bytes)
{
	struct itimerval often = { { 0, 500 }, { 0, 500 } }, never = { 0 };
	volatile char *copy = copies[0];
	char ones[256];
	long wrong = 0;

	memset(ones, 1, sizeof(ones));
	signal(SIGALRM, copy_zeroes);
	setitimer(ITIMER_REAL, &often, NULL);
	while (interruptions < INTERRUPTIONS) {
		memcpy(copies[0], ones, length);
		wrong += !copy[0] || !copy[length - 1];
	}
	setitimer(ITIMER_REAL, &never, NULL);
	CHECK_EQ(wrong, 0);
}

static volatile unsigned long handlers_rounding, handlers_flags;

static void note_modes(int signal)
{
	handlers_rounding = _MM_GET_ROUNDING_MODE();
	handlers_flags = __builtin_ia32_readeflags_u64();
}

TEST(a_handler_starts_in_the_default_modes)
{
	long call = SYS_kill;

	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = note_modes },
		  NULL);
	_MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
	asm volatile("std; syscall; cld"
		     : "+a"(call)
		     : "D"(getpid()), "S"(SIGUSR1)
		     : "rcx", "r11", "memory");
	CHECK_EQ(_MM_GET_ROUNDING_MODE(), _MM_ROUND_UP);
	_MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
	CHECK_EQ(handlers_rounding, _MM_ROUND_NEAREST);
	CHECK(handlers_flags && !(handlers_flags & DIRECTION_FLAG));
}

static volatile long watched, unwatched;

/* Stops with 5 in xmm7, and exits with what is there afterwards. */
static pid_t start_tracee(void)
{
	pid_t pid = fork();
	long value = 5;

	if (pid) {
		REQUIRE(waitpid(pid, NULL, 0) == pid);
		return pid;
	}
	ptrace(PTRACE_TRACEME, 0, 0, 0);
	asm volatile("movq %0, %%xmm7; int3; movq %%xmm7, %0"
		     : "+r"(value)
		     :
		     : "xmm7", "memory");
	unwatched = 1;
	watched = 2;
	unwatched = 3;
	_exit((int)value);
}

static int resume(pid_t pid)
{
	int status;

	REQUIRE(!ptrace(PTRACE_CONT, pid, 0, 0));
	REQUIRE(waitpid(pid, &status, 0) == pid);
	return status;
}

TEST(a_debugger_reads_and_writes_floating_point_registers)
{
	struct user_fpregs_struct registers;
	unsigned int *xmm7 = &registers.xmm_space[28];
	pid_t pid = start_tracee();

	REQUIRE(!ptrace(PTRACE_GETFPREGS, pid, 0, &registers));
	CHECK_EQ(*xmm7, 5);
	*xmm7 = 6;
	REQUIRE(!ptrace(PTRACE_SETFPREGS, pid, 0, &registers));
	CHECK_EQ(resume(pid), W_EXITCODE(6, 0));
}

TEST(a_watchpoint_stops_just_after_the_write)
{
	pid_t pid = start_tracee();

	REQUIRE(!ptrace(PTRACE_POKEUSER, pid, DEBUG_REGISTER(0), &watched));
	REQUIRE(!ptrace(PTRACE_POKEUSER, pid, DEBUG_REGISTER(7), WATCH_WRITES));
	if (!CHECK_EQ(resume(pid), W_STOPCODE(SIGTRAP)))
		return;
	CHECK_EQ(ptrace(PTRACE_PEEKUSER, pid, DEBUG_REGISTER(6), 0) & 0xf, 1);
	CHECK_EQ(ptrace(PTRACE_PEEKDATA, pid, &watched, 0), 2);
	CHECK_EQ(ptrace(PTRACE_PEEKDATA, pid, &unwatched, 0), 1);
	CHECK_EQ(resume(pid), W_EXITCODE(5, 0));
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
