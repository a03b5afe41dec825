/* SPDX-License-Identifier: MIT */
#ifndef KOBJC_GUEST_HOST_H
#define KOBJC_GUEST_HOST_H

#include "../protocol.h"

#include <stdio.h>
#include <sys/types.h>

#define MAX_MAKE_VARIABLES 32

/* The build says which CPU the guest has, and whether it is not this one. */
#define IS_ARM64 (KOBJC_GUEST_IS_ARM64 != 0)
#define IS_CROSS (KOBJC_GUEST_IS_CROSS != 0)

enum guest { GUEST_ANY, GUEST_UML, GUEST_QEMU };

struct options {
	enum guest guest;
	const char *kernel;
	bool needs_guest;
	bool gnu;
	bool no_module;
	bool one_thread;
	bool verbose;
	unsigned int timeout; /* seconds; 0 for none */
	unsigned int hang_timeout;
	unsigned int memory; /* MiB */
	const char *kernel_arguments;
	const char *module_parameters;
	char *make_variables[MAX_MAKE_VARIABLES];
	size_t make_variable_count;
	char **command;
	/* What would let the loaded module be used, or NULL. */
	const char *instead_of_guest;
};

struct boot_files {
	char *image;
	char *initramfs;
	char *usr;
	char *module;
};

struct machine {
	pid_t pid; /* also its process group */
	int channel;
	int console;
	int cpu_claim;
	char *scratch;
};

enum ending {
	ENDED_WITH_COMMAND,
	ENDED_BY_SIGNAL, /* ours, before the command could be sent it */
	ENDED_BY_TIMEOUT,
	ENDED_BY_FAILURE,
};

struct outcome {
	enum ending ending;
	bool booted;
	int status; /* the wait status, or the signal */
	const char *failure;
};

/* util.c */
_Noreturn void die(const char *format, ...)
	__attribute__((format(printf, 1, 2)));
char *format_string(const char *format, ...)
	__attribute__((format(printf, 1, 2)));
FILE *open_buffer(char **bytes, size_t *size);
void open_pipe(int ends[2]);
FILE *read_command(char **argv, bool quiet, pid_t *pid);
char **prepend_words(char **argv, char *first, char *second);
char *installed_path(const char *name);

/* options.c */
void parse_options(struct options *options, int argc, char **argv);

/* command.c */
char *find_program(const char *command);
char **prepare_gdb(char **command);
const char *find_sanitized_program(char **command);

/* device.c */
bool device_is_usable(void);
const char *remedy_for_device(void);

/* gnu.c */
void choose_gnu_library(struct options *options);

/* prepare.c */
void prepare_boot_files(struct boot_files *files, const char *kernel,
			const struct options *options);

/* machine.c */
void machine_start(struct machine *machine, enum guest guest,
		   const struct boot_files *files,
		   const struct options *options);
void machine_remove_scratch(const struct machine *machine);
void machine_stop(struct machine *machine);

/* session.c */
void run_session(struct outcome *outcome, const struct machine *machine,
		 const char *module, const struct options *options);

/* stdio.c */
void stdio_describe(struct request_header *header);
void stdio_restore(void);
bool stdin_may_be_read(void);
size_t stdin_peek(char *bytes, size_t size);
void stdin_consume(size_t unread);

/* log.c */
void log_reset(bool echo);
bool log_collect(int console);
bool log_shows_fault(void);
void log_forget_boot(int console);
void log_print(void);

#endif
