// SPDX-License-Identifier: MIT
/* The command line. */

#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "doctor/doctor.h"
#include "heap/heap.h"
#include "inspect/inspect.h"
#include "profile/profile.h"
#include "sample/sample.h"
#include "trace/trace.h"

static const char usage[] =
	"Usage: kobjc ps [--json]\n"
	"       kobjc classes [--json | --dot] PID\n"
	"       kobjc class [--json] [--inherited] PID NAME\n"
	"       kobjc caches [--json] PID\n"
	"       kobjc changes [OPTION...] PID\n"
	"       kobjc stacks [--json] PID\n"
	"       kobjc sample [OPTION...] PID | -- COMMAND [ARG...]\n"
	"       kobjc heap [OPTION...] PID | -- COMMAND [ARG...]\n"
	"       kobjc trace [OPTION...] PID | -- COMMAND [ARG...]\n"
	"       kobjc profile [OPTION...] [--] COMMAND [ARG...]\n"
	"       kobjc doctor [--json]\n"
	"Look inside running Objective-C programs. A process's name serves as a PID.\n"
	"\n"
	"  ps        the processes that have a runtime, and its counters\n"
	"  classes   a process's class tree, and each class's state\n"
	"  class     one class: its ivars, properties, protocols, methods and cache\n"
	"  caches    each method cache: its size, and the probes that a send takes\n"
	"  changes   each method that was set, exchanged, added or hidden\n"
	"  stacks    each thread's methods, and what it waits for\n"
	"  sample    where the time goes, as a tree of calls\n"
	"  heap      each class's live instances: now, or when COMMAND exits\n"
	"  trace     print each message that is sent, and the last before a crash\n"
	"  profile   run COMMAND, and time each +load and +initialize\n"
	"  doctor    which runtime your programs get, and what keeps them from kobjc\n"
	"\n"
	"  --json              print JSON\n"
	"  --dot               classes: print a graph for Graphviz\n"
	"  --inherited         class: list inherited methods too\n"
	"  --seconds N         sample: stop after this long (default for a PID: 10);\n"
	"                      heap: show what grows in this time\n"
	"  --rate HZ           sample: how often (default: at a cost of under 5%)\n"
	"  --idle              sample: count sleeping threads too\n"
	"  --folded            sample: print folded stacks, for a flame graph\n"
	"  --count N           trace: stop after N messages\n"
	"  --summary           trace: count the messages, and print that at the end\n"
	"  -o, --output FILE   sample, heap, trace, profile: write to FILE\n"
	"  --trace FILE        sample, profile: also write a timeline for Perfetto\n"
	"  --buffer-size KIB   trace: buffer for each process; profile: for each CPU\n"
	"                      (default: 4096)\n"
	"  --help, --version\n"
	"\n"
	"For trace and changes. Each can be repeated, and NAME can have * and ?:\n"
	"  --class NAME, --selector NAME, --image NAME    only these\n"
	"  --exclude-class NAME, --exclude-selector NAME  not these\n"
	"\n"
	"The exit status is 0, or 1 for a failure and 2 for wrong usage. With a\n"
	"COMMAND it is that command's, or 125 if kobjc failed, 126 if COMMAND cannot\n"
	"run, 127 if it was not found.\n";

static const struct option long_options[] = {
	{ "buffer-size", required_argument, NULL, 'b' },
	{ "class", required_argument, NULL, 'c' },
	{ "count", required_argument, NULL, 'n' },
	{ "dot", no_argument, NULL, 'd' },
	{ "exclude-class", required_argument, NULL, 'C' },
	{ "exclude-selector", required_argument, NULL, 'X' },
	{ "folded", no_argument, NULL, 'f' },
	{ "help", no_argument, NULL, 'h' },
	{ "idle", no_argument, NULL, 'I' },
	{ "image", required_argument, NULL, 'm' },
	{ "inherited", no_argument, NULL, 'i' },
	{ "json", no_argument, NULL, 'j' },
	{ "output", required_argument, NULL, 'o' },
	{ "rate", required_argument, NULL, 'r' },
	{ "seconds", required_argument, NULL, 'T' },
	{ "selector", required_argument, NULL, 's' },
	{ "summary", no_argument, NULL, 'S' },
	{ "trace", required_argument, NULL, 't' },
	{ "version", no_argument, NULL, 'V' },
	{}
};

/* Its operands are a command line, whose options are not ours. */
#define RUNS_COMMAND (-1)
/* Likewise if they follow "--". Otherwise there is one. */
#define MAY_RUN_COMMAND (-2)

static const struct subcommand {
	const char *name;
	int (*run)(const struct options *options);
	/* The letters of the options that it takes. */
	const char *options;
	int operand_count;
	const char *operands;
} subcommands[] = { { "ps", run_ps, "j", 0, "no operand" },
		    { "classes", run_classes, "jd", 1, "a PID" },
		    { "class", run_class, "ji", 2, "a PID and a NAME" },
		    { "caches", run_caches, "j", 1, "a PID" },
		    { "changes", run_changes, "jcCsXm", 1, "a PID" },
		    { "stacks", run_stacks, "j", 1, "a PID" },
		    { "sample", run_sample, "jotfIrT", MAY_RUN_COMMAND,
		      "a PID, or -- and a COMMAND" },
		    { "heap", run_heap, "joT", MAY_RUN_COMMAND,
		      "a PID, or -- and a COMMAND" },
		    { "trace", run_trace, "jobcCsXmnS", MAY_RUN_COMMAND,
		      "a PID, or -- and a COMMAND" },
		    { "profile", run_profile, "jotb", RUNS_COMMAND,
		      "a COMMAND" },
		    { "doctor", run_doctor, "j", 0, "no operand" },
		    {} };

static _Noreturn void print_and_exit(const char *text)
{
	fputs(text, stdout);
	close_output(stdout, "standard output");
	exit(EXIT_SUCCESS);
}

static const char *option_name(int letter)
{
	const struct option *option = long_options;

	while (option->val != letter)
		option++;
	return option->name;
}

/* Returns the letter of the next option that is not --help or --version. */
static int next_option(int argc, char **argv, bool stop_at_operand)
{
	int letter = getopt_long(argc, argv,
				 stop_at_operand ? "+ho:" : "ho:", long_options,
				 NULL);

	if (letter == '?')
		refer_to_help();
	if (letter == 'h')
		print_and_exit(usage);
	if (letter == 'V')
		print_and_exit("kobjc " KOBJC_VERSION "\n");
	return letter;
}

static long long parse_duration(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= 0.001 && seconds <= 1e6))
		usage_error("--seconds must be from 0.001 to 1000000, not '%s'",
			    escape(text));
	return (long long)(seconds * NS_PER_S);
}

static void set_option(struct options *options, int letter)
{
	options->json |= letter == 'j';
	options->dot |= letter == 'd';
	options->folded |= letter == 'f';
	options->idle |= letter == 'I';
	options->inherited |= letter == 'i';
	options->summary |= letter == 'S';
	if (letter == 'o')
		options->output = optarg;
	if (letter == 't')
		options->trace = optarg;
	if (letter == 'b')
		options->buffer_kib = parse_number("KIB", optarg);
	if (letter == 'T')
		options->duration_ns = parse_duration(optarg);
	if (letter == 'r')
		options->rate = parse_number("HZ", optarg);
	if (letter == 'n')
		options->count = parse_number("N", optarg);
	if (letter == 'c' || letter == 'C')
		add_pattern(&options->filter, CLASS_PATTERN, letter == 'C',
			    optarg);
	if (letter == 's' || letter == 'X')
		add_pattern(&options->filter, SELECTOR_PATTERN, letter == 'X',
			    optarg);
	if (letter == 'm')
		add_pattern(&options->filter, IMAGE_PATTERN, false, optarg);
}

static bool has_double_dash(char **argv)
{
	while (*argv && strcmp(*argv, "--") != 0)
		argv++;
	return *argv;
}

static void parse_options(const struct subcommand *subcommand, int argc,
			  char **argv, struct options *options)
{
	int wanted = subcommand->operand_count;
	int letter;

	if (wanted == MAY_RUN_COMMAND)
		wanted = has_double_dash(argv) ? RUNS_COMMAND : 1;
	options->runs_command = wanted == RUNS_COMMAND;

	/* Zero makes getopt start afresh. */
	optind = 0;
	while ((letter = next_option(argc, argv, options->runs_command)) !=
	       -1) {
		if (!strchr(subcommand->options, letter))
			usage_error("%s has no option --%s", subcommand->name,
				    option_name(letter));
		set_option(options, letter);
	}

	if (options->json && (options->dot || options->folded))
		usage_error("--json and --%s exclude each other",
			    options->dot ? "dot" : "folded");
	if (options->runs_command ? optind == argc : argc - optind != wanted)
		usage_error("%s takes %s", subcommand->name,
			    subcommand->operands);
	options->operands = argv + optind;
}

int main(int argc, char **argv)
{
	struct options options = {};
	const struct subcommand *subcommand = subcommands;

	program_invocation_name = "kobjc";
	argv[0] = program_invocation_name;
	/* For escape(): the output is the same in every locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	json_set_alloc_funcs(allocate, free);

	if (next_option(argc, argv, true) != -1 || optind >= argc)
		usage_error("start with ps, or another command");
	while (subcommand->name && strcmp(subcommand->name, argv[optind]) != 0)
		subcommand++;
	if (!subcommand->name)
		usage_error("unknown command '%s'", escape(argv[optind]));

	argv[optind] = argv[0];
	parse_options(subcommand, argc - optind, argv + optind, &options);
	if (options.runs_command)
		failure_status = EXIT_OWN_FAILURE;
	return subcommand->run(&options);
}
