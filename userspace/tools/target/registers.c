// SPDX-License-Identifier: MIT

#include <elf.h>
#include <errno.h>
#include <stddef.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "memory.h"
#include "registers.h"

#ifdef __x86_64__

/* The kernel's results for a system call that it will restart. */
#define ERESTARTSYS 512
#define ERESTARTNOHAND 514
#define ERESTART_RESTARTBLOCK 516

/*
 * Any stop makes a few calls, such as epoll_wait(), fail with EINTR. Have them
 * restarted instead, unless a signal handler is about to run.
 */
static void hide_interruption(pid_t thread, struct user_regs_struct *regs)
{
	if ((long)regs->rax != -EINTR || (long)regs->orig_rax < 0 ||
	    regs->orig_rax == SYS_close || regs->orig_rax == SYS_connect)
		return;
	regs->rax = -ERESTARTNOHAND;
	ptrace(PTRACE_POKEUSER, thread, offsetof(struct user, regs.rax),
	       regs->rax);
}

/* UML has no PTRACE_GETREGSET. */
bool read_registers(pid_t thread, struct registers *registers)
{
	struct user_regs_struct r;
	bool restarts;

	if (ptrace(PTRACE_GETREGS, thread, NULL, &r))
		return false;
	hide_interruption(thread, &r);
	restarts = -r.rax >= ERESTARTSYS && -r.rax <= ERESTART_RESTARTBLOCK;

	*registers = (struct registers){
		.pc = r.rip,
		.sp = r.rsp,
		.dwarf = { r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp,
			   r.rsp, r.r8, r.r9, r.r10, r.r11, r.r12, r.r13, r.r14,
			   r.r15, r.rip },
		.dwarf_count = 17,
		.system_call = restarts ? (long)r.orig_rax : NO_SYSTEM_CALL,
		.arguments = { r.rdi, r.rsi, r.rdx, r.r10, r.r8, r.r9 },
	};
	return true;
}

#else

#define SVC_INSTRUCTION 0xd4000001
#define LINK_REGISTER 30

static uint64_t signature_bits(pid_t thread)
{
	struct {
		uint64_t data;
		uint64_t code;
	} masks = {};

	ptrace(PTRACE_GETREGSET, thread, NT_ARM_PAC_MASK,
	       &(struct iovec){ &masks, sizeof(masks) });
	return masks.code;
}

/* arm64 has already wound a thread back to the start of a call that it restarts. */
bool read_registers(pid_t thread, struct registers *registers)
{
	struct user_regs_struct r;
	struct iovec room = { &r, sizeof(r) };
	uint32_t instruction;

	if (ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &room) ||
	    room.iov_len != sizeof(r))
		return false;
	READ(thread, instruction, remote(r.pc));

	*registers = (struct registers){
		.pc = r.pc,
		.sp = r.sp,
		.dwarf[31] = r.sp,
		.dwarf_count = 32,
		.signature_bits = signature_bits(thread),
		.system_call = instruction == SVC_INSTRUCTION ?
				       (long)r.regs[8] :
				       NO_SYSTEM_CALL,
	};
	memcpy(registers->dwarf, r.regs, sizeof(r.regs));
	registers->dwarf[LINK_REGISTER] &= ~registers->signature_bits;
	memcpy(registers->arguments, r.regs, sizeof(registers->arguments));
	return true;
}

#endif
