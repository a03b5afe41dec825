/* SPDX-License-Identifier: MIT */
/*
 * The kobjc command. Each subcommand builds a JSON document, and its other
 * formats are printed from that, so that all of them say the same.
 */
#ifndef KOBJC_TOOLS_TOOL_H
#define KOBJC_TOOLS_TOOL_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define EXIT_USAGE 2
/* As env has them, since a COMMAND's own status is passed on. */
#define EXIT_OWN_FAILURE 125
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

/* Grows if a member is removed or changes its meaning. */
#define DOCUMENT_VERSION 1

#define NS_PER_S 1000000000LL

#define PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

#define DEFAULT_BUFFER_KIB 4096

enum pattern_kind { CLASS_PATTERN, SELECTOR_PATTERN, IMAGE_PATTERN };

struct pattern {
	enum pattern_kind kind;
	bool excludes;
	/* As it was typed. */
	const char *text;
	/* For fnmatch() and for the module. */
	char *glob;
};

struct filter {
	struct pattern *patterns;
	size_t count;
};

struct options {
	bool json;
	bool dot;
	bool folded;
	bool idle;
	bool inherited;
	bool summary;
	struct filter filter;
	/* Zero for no end. */
	long count;
	/* Each is zero unless it was given. */
	long long duration_ns;
	long rate;
	const char *output;
	const char *trace;
	/* Zero unless it was given. */
	long buffer_kib;
	/* The operands are a command line. */
	bool runs_command;
	char **operands;
};

static inline int compare_numbers(uint64_t first, uint64_t second)
{
	return (first > second) - (first < second);
}

/* util.c */
extern int failure_status;

/* Adds the text for @error, unless that is zero. */
PRINTF(2) _Noreturn void fail(int error, const char *format, ...);
PRINTF(1) char *format_string(const char *format, ...);
void *allocate(size_t size);
void *allocate_array(size_t count, size_t size);
void *reallocate(void *memory, size_t size);
void *grow_array(void *array, size_t count, size_t size);
long long monotonic_ns(void);
void require_module(void);

/* options.c */
_Noreturn void refer_to_help(void);
PRINTF(1) _Noreturn void usage_error(const char *format, ...);
long parse_number(const char *what, const char *text);
FILE *open_output(const char *path);
void close_output(FILE *stream, const char *name);

/* filter.c */
void add_pattern(struct filter *filter, enum pattern_kind kind, bool excludes,
		 const char *text);
bool pattern_matches(const struct pattern *pattern, const char *name);
bool filter_accepts(const struct filter *filter, enum pattern_kind kind,
		    const char *name);

/* document.c */
char *escape(const char *bytes);
char *unescape(const char *text);
json_t *text_value(const char *bytes);
json_t *address_value(uint64_t address);
json_t *method_name(bool meta, const char *cls, const char *category,
		    const char *selector);
const char *text_at(const json_t *object, const char *key);
long long number_at(const json_t *object, const char *key);
bool flag_at(const json_t *object, const char *key);
void sort_array(json_t *array, int (*compare)(const void *, const void *));
void print_column(FILE *stream, int indent, const char *text);
void print_json(FILE *stream, const json_t *document);

#endif /* KOBJC_TOOLS_TOOL_H */
