/* SPDX-License-Identifier: MIT */
/* The registers of a thread that ptrace has stopped. All CPU-specific code is here. */
#ifndef KOBJC_TOOLS_REGISTERS_H
#define KOBJC_TOOLS_REGISTERS_H

#include "base/tool.h"

#define NO_SYSTEM_CALL (-1L)

struct registers {
	uint64_t pc;
	uint64_t sp;
	/* The general registers, by their numbers in DWARF. */
	uint64_t dwarf[32];
	unsigned int dwarf_count;
	/* Where pointer authentication signs a return address. Zero without it. */
	uint64_t signature_bits;
	/* The one that the thread was asleep in, and will make again. */
	long system_call;
	uint64_t arguments[6];
};

/* Returns false if the thread has been killed, or is not a 64-bit program's. */
bool read_registers(pid_t thread, struct registers *registers);

#endif /* KOBJC_TOOLS_REGISTERS_H */
