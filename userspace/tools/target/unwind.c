// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

#include "memory.h"
#include "process.h"
#include "unwind.h"

#define UNUSED __attribute__((unused))

/* Frames further out than this seldom change, and are read from the process. */
#define MAX_STACK_COPY 0x80000

struct walk {
	const struct symbols *symbols;
	struct location *frames;
	size_t count;
};

static int lend_file(Dwfl_Module *module UNUSED, void **owner,
		     const char *name UNUSED, Dwarf_Addr base UNUSED,
		     char **path UNUSED, Elf **elf)
{
	Elf *file = binary_elf(*owner);

	/* This only takes a reference. */
	if (file)
		*elf = elf_begin(-1, ELF_C_READ, file);
	return -1;
}

static int no_debug_file(Dwfl_Module *module UNUSED, void **owner UNUSED,
			 const char *name UNUSED, Dwarf_Addr base UNUSED,
			 const char *path UNUSED, const char *link UNUSED,
			 GElf_Word checksum UNUSED, char **found UNUSED)
{
	return -1;
}

/* As libdw sees it, the process has one thread: the snapshot. */
static pid_t next_thread(Dwfl *dwfl UNUSED, void *context, void **thread)
{
	const struct unwinder *unwinder = context;

	if (*thread)
		return 0;
	*thread = context;
	return dwfl_pid(unwinder->dwfl);
}

static bool read_word(Dwfl *dwfl UNUSED, Dwarf_Addr address, Dwarf_Word *word,
		      void *context)
{
	const struct unwinder *unwinder = context;
	const struct snapshot *snapshot = unwinder->snapshot;
	uint64_t offset = address - snapshot->registers.sp;

	if (offset < snapshot->stack_size &&
	    snapshot->stack_size - offset >= sizeof(*word))
		memcpy(word, snapshot->stack + offset, sizeof(*word));
	else if (!READ(unwinder->symbols.pid, *word, remote(address)))
		return false;
	/* The words that matter to unwinding are all addresses. */
	*word &= ~snapshot->registers.signature_bits;
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
	const struct unwinder *unwinder = context;
	const struct registers *registers = &unwinder->snapshot->registers;

	dwfl_thread_state_register_pc(thread, registers->pc);
	return dwfl_thread_state_registers(thread, 0, registers->dwarf_count,
					   registers->dwarf);
}

/* A module that libdw knows already keeps the unwind tables that it has read. */
static void report_modules(struct unwinder *unwinder)
{
	const struct symbols *symbols = &unwinder->symbols;

	dwfl_report_begin(unwinder->dwfl);
	for (size_t i = 0; i < symbols->module_count; i++) {
		const struct module *module = &symbols->modules[i];
		Dwfl_Module *reported =
			dwfl_report_module(unwinder->dwfl, module->binary->path,
					   module->start, module->end);
		void **owner;

		if (!reported)
			fail(0, "out of memory");
		dwfl_module_info(reported, &owner, NULL, NULL, NULL, NULL, NULL,
				 NULL);
		*owner = module->binary;
	}
	dwfl_report_end(unwinder->dwfl, NULL, NULL);
}

/* It tells libdw which CPU this is. */
static Elf *own_executable(void)
{
	static Elf *elf;

	elf_version(EV_CURRENT);
	if (!elf)
		elf = elf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC),
				ELF_C_READ_MMAP, NULL);
	return elf;
}

void open_unwinder(pid_t pid, struct unwinder *unwinder)
{
	static const Dwfl_Callbacks files = {
		.find_elf = lend_file,
		.find_debuginfo = no_debug_file,
	};
	static const Dwfl_Thread_Callbacks threads = {
		.next_thread = next_thread,
		.memory_read = read_word,
		.set_initial_registers = set_registers,
	};

	open_symbols(live_thread(pid) ?: pid, &unwinder->symbols);
	unwinder->dwfl = dwfl_begin(&files);
	if (!dwfl_attach_state(unwinder->dwfl, own_executable(), pid, &threads,
			       unwinder))
		fail(0, "cannot unwind stacks: %s", dwfl_errmsg(-1));
	report_modules(unwinder);
}

void refresh_unwinder(struct unwinder *unwinder)
{
	struct symbols fresh;

	open_symbols(live_thread(dwfl_pid(unwinder->dwfl)), &fresh);
	if (!fresh.module_count) {
		close_symbols(&fresh);
		return;
	}
	close_symbols(&unwinder->symbols);
	unwinder->symbols = fresh;
	report_modules(unwinder);
}

void close_unwinder(struct unwinder *unwinder)
{
	dwfl_end(unwinder->dwfl);
	close_symbols(&unwinder->symbols);
}

void take_snapshot(const struct unwinder *unwinder,
		   const struct registers *registers, struct snapshot *snapshot)
{
	const struct mapping *stack =
		find_mapping(&unwinder->symbols.maps, registers->sp);
	size_t size = MAX_STACK_COPY;
	ssize_t got;
	char *copy;

	/* In a stack that is newer than the maps, the read ends at a hole. */
	if (stack && stack->end - registers->sp < size)
		size = stack->end - registers->sp;
	copy = reallocate(NULL, size);
	got = process_vm_readv(unwinder->symbols.pid,
			       &(struct iovec){ copy, size }, 1,
			       &(struct iovec){ remote(registers->sp), size },
			       1, 0);
	*snapshot = (struct snapshot){ *registers, copy, got > 0 ? got : 0 };
}

static int add_frame(Dwfl_Frame *frame, void *context)
{
	struct walk *walk = context;
	bool was_interrupted;
	Dwarf_Addr pc;

	if (!dwfl_frame_pc(frame, &pc, &was_interrupted))
		return DWARF_CB_ABORT;
	/* A return address may lie past the end of the function that made the call. */
	walk->frames[walk->count++] =
		locate(walk->symbols, was_interrupted ? pc : pc - 1);
	return walk->count < MAX_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

size_t unwind(struct unwinder *unwinder, const struct snapshot *snapshot,
	      struct location frames[MAX_FRAMES])
{
	struct walk walk = { &unwinder->symbols, frames, 0 };

	unwinder->snapshot = snapshot;
	dwfl_getthread_frames(unwinder->dwfl, dwfl_pid(unwinder->dwfl),
			      add_frame, &walk);
	return walk.count;
}
