// SPDX-License-Identifier: MIT
/* kobjc-run: env(1), with /dev/kobjc. */
#include "host.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void run_here(const struct options *options)
{
	char **command = options->command;

	if (options->timeout)
		command = prepend_words(command, "timeout",
					format_string("%u", options->timeout));
	execvp(command[0], command);
	err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_INVOKE, "%s",
	    command[0]);
}

/* Otherwise the guest's channel could be taken for a standard stream. */
static void fill_closed_streams(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDWR);
	while (fd >= 0 && fd <= STDERR_FILENO);
	close(fd);
}

static void run_in_guest(struct outcome *outcome, enum guest guest,
			 const struct options *options)
{
	struct boot_files files;
	struct machine machine;

	prepare_boot_files(&files, guest == GUEST_UML ? "uml" : options->kernel,
			   options);
	log_reset(options->verbose);
	machine_start(&machine, guest, &files, options);
	run_session(outcome, &machine, files.module, options);
	machine_stop(&machine);
	free(files.image);
	free(files.initramfs);
	free(files.usr);
	free(files.module);
}

/* UML's processes have too little address space for a sanitizer's shadow. */
static void avoid_uml_for_sanitizers(struct options *options)
{
	const char *program = find_sanitized_program(options->command);

	if (!program)
		return;
	if (options->guest == GUEST_UML)
		warnx("%s has a sanitizer, which cannot start in UML; use --guest qemu",
		      program);
	else
		options->guest = GUEST_QEMU;
}

static _Noreturn void die_of_signal(int number)
{
	const struct rlimit no_core = { 0 };

	setrlimit(RLIMIT_CORE, &no_core);
	signal(number, SIG_DFL);
	raise(number);
	exit(128 + number);
}

static _Noreturn void conclude(const struct outcome *outcome,
			       const struct options *options)
{
	if (log_shows_fault()) {
		log_print();
		die("the guest's kernel reported a fault");
	}

	switch (outcome->ending) {
	case ENDED_BY_FAILURE:
		log_print();
		die("%s", outcome->failure);
	case ENDED_BY_TIMEOUT:
		log_print();
		errx(EXIT_TIMED_OUT, "the time limit of %u s has passed",
		     options->timeout);
	case ENDED_BY_SIGNAL:
		die_of_signal(outcome->status);
	case ENDED_WITH_COMMAND:
		break;
	}
	if (WIFSIGNALED(outcome->status))
		die_of_signal(WTERMSIG(outcome->status));
	exit(WEXITSTATUS(outcome->status));
}

int main(int argc, char **argv)
{
	static struct options options;
	struct outcome outcome;

	parse_options(&options, argc, argv);
	options.command = prepare_gdb(options.command);
	if (options.gnu)
		choose_gnu_library(&options);
	if (!options.needs_guest) {
		if (device_is_usable())
			run_here(&options);
		options.instead_of_guest = remedy_for_device();
	}

	avoid_uml_for_sanitizers(&options);
	fill_closed_streams();
	atexit(stdio_restore);
	run_in_guest(&outcome,
		     options.guest == GUEST_QEMU ? GUEST_QEMU : GUEST_UML,
		     &options);
	if (options.guest == GUEST_ANY && !outcome.booted &&
	    outcome.ending == ENDED_BY_FAILURE) {
		warnx("UML cannot run here, so using QEMU (--guest uml shows why)");
		run_in_guest(&outcome, GUEST_QEMU, &options);
	}
	conclude(&outcome, &options);
}
