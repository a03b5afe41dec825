// SPDX-License-Identifier: MIT
#include "host.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_HANG_TIMEOUT 120
#define DEFAULT_MEMORY 1024
#define MIN_MEMORY 64
#define MAX_NUMBER 100000000

static const char usage[] =
	"Usage: kobjc-run [OPTION...] [--] COMMAND [ARG...]\n"
	"Run COMMAND where /dev/kobjc works: here if it does, otherwise in a\n"
	"guest that sees this machine's files and has kobjc.ko loaded.\n"
	"\n"
	"  --gnu                   run a program that was built for GCC's runtime\n"
	"  --timeout SECONDS       time limit (default: $KOBJC_TIMEOUT, or none)\n"
	"  --help, --version\n"
	"\n"
	"Each of these asks for a guest:\n"
	"  --guest uml|qemu        default: uml, or qemu where UML cannot run\n"
	"  --kernel NAME           QEMU's: 6.1 (default), 6.12, backports or debug\n"
	"                          arm64 has 6.1, 6.12 and 6.12-16k, and no uml\n"
	"  --one-thread            QEMU's CPUs take turns, as perf and ftrace need\n"
	"  --memory MIB            default: 1024\n"
	"  --make NAME=VALUE       a variable for building kobjc.ko\n"
	"  --param NAME=VALUE      a parameter for loading kobjc.ko\n"
	"  --no-module             neither build nor load kobjc.ko\n"
	"  --append TEXT           more for the kernel's command line\n"
	"  --hang-timeout SECONDS  silence that counts as a hang (default: 120)\n"
	"  --verbose               copy the kernel's log to stderr\n"
	"\n"
	"The exit status is COMMAND's, or 124 if time ran out, 125 if the guest or\n"
	"its kernel failed, 126 if COMMAND cannot run, 127 if it was not found.\n";

static const struct option long_options[] = {
	{ "append", required_argument, NULL, 'a' },
	{ "gnu", no_argument, NULL, 'G' },
	{ "guest", required_argument, NULL, 'g' },
	{ "hang-timeout", required_argument, NULL, 'H' },
	{ "help", no_argument, NULL, 'h' },
	{ "kernel", required_argument, NULL, 'k' },
	{ "make", required_argument, NULL, 'M' },
	{ "memory", required_argument, NULL, 'm' },
	{ "no-module", no_argument, NULL, 'n' },
	{ "one-thread", no_argument, NULL, '1' },
	{ "param", required_argument, NULL, 'p' },
	{ "timeout", required_argument, NULL, 't' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static unsigned int parse_number(const char *what, const char *text, long min)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (end == text || *end || number < min || number > MAX_NUMBER)
		die("%s must be a whole number from %ld to %d, not '%s'", what,
		    min, MAX_NUMBER, text);
	return number;
}

static enum guest parse_guest(const char *text)
{
	if (!strcmp(text, "uml") && IS_ARM64)
		die("there is no User-Mode Linux for arm64: choose qemu");
	if (!strcmp(text, "uml"))
		return GUEST_UML;
	if (!strcmp(text, "qemu"))
		return GUEST_QEMU;
	die("unknown guest '%s': choose uml or qemu", text);
}

static const char *parse_kernel(const char *text)
{
	const char *own = IS_ARM64 ? "6.12-16k" : "debug";

	if (!strcmp(text, "6.1") || !strcmp(text, "6.12") ||
	    !strcmp(text, own) || (!IS_ARM64 && !strcmp(text, "backports")))
		return text;
	die("unknown kernel '%s': choose 6.1, 6.12%s or %s", text,
	    IS_ARM64 ? "" : ", backports", own);
}

static void add_make_variable(struct options *options, char *text)
{
	if (*text == '-' || *text == '=' || !strchr(text, '='))
		die("--make takes NAME=VALUE, not '%s'", text);
	if (options->make_variable_count == MAX_MAKE_VARIABLES)
		die("--make can be given %d times at most", MAX_MAKE_VARIABLES);
	options->make_variables[options->make_variable_count++] = text;
}

static void append_word(const char **words, const char *word)
{
	*words = format_string("%s %s", *words, word);
}

static void apply_option(struct options *options, int option)
{
	switch (option) {
	case '1':
		options->one_thread = true;
		break;
	case 'a':
		append_word(&options->kernel_arguments, optarg);
		break;
	case 'G':
		options->gnu = true;
		return;
	case 'g':
		options->guest = parse_guest(optarg);
		break;
	case 'H':
		options->hang_timeout =
			parse_number("--hang-timeout", optarg, 2);
		break;
	case 'h':
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	case 'k':
		options->kernel = parse_kernel(optarg);
		break;
	case 'M':
		add_make_variable(options, optarg);
		break;
	case 'm':
		options->memory = parse_number("--memory", optarg, MIN_MEMORY);
		break;
	case 'n':
		options->no_module = true;
		break;
	case 'p':
		append_word(&options->module_parameters, optarg);
		break;
	case 't':
		options->timeout = parse_number("--timeout", optarg, 0);
		return;
	case 'v':
		options->verbose = true;
		break;
	case 'V':
		puts("kobjc-run " KOBJC_VERSION);
		exit(EXIT_SUCCESS);
	default:
		die("try 'kobjc-run --help'");
	}
	options->needs_guest = true;
}

void parse_options(struct options *options, int argc, char **argv)
{
	const char *timeout = getenv("KOBJC_TIMEOUT");
	int option;

	*options = (struct options){
		.guest = IS_ARM64 ? GUEST_QEMU : GUEST_ANY,
		.needs_guest = IS_CROSS,
		.hang_timeout = DEFAULT_HANG_TIMEOUT,
		.memory = DEFAULT_MEMORY,
		.kernel_arguments = "",
		.module_parameters = "",
	};
	if (timeout && *timeout)
		options->timeout = parse_number("KOBJC_TIMEOUT", timeout, 0);

	while ((option = getopt_long(argc, argv, "+", long_options, NULL)) >= 0)
		apply_option(options, option);
	if (optind == argc)
		die("no command given; try 'kobjc-run --help'");
	options->command = argv + optind;

	if (!options->kernel)
		options->kernel = "6.1";
	else if (options->guest == GUEST_UML)
		die("--kernel chooses among QEMU's kernels; UML has only one");
	else
		options->guest = GUEST_QEMU;
}
