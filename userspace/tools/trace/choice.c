// SPDX-License-Identifier: MIT

#include <error.h>
#include <stdlib.h>

#include "choice.h"
#include "target/memory.h"
#include "target/process.h"

char *join_patterns(const struct filter *filter, bool selectors)
{
	char *lines = NULL;

	for (size_t i = 0; i < filter->count; i++) {
		const struct pattern *pattern = &filter->patterns[i];
		bool is_selector = pattern->kind == SELECTOR_PATTERN;
		char *earlier = lines;

		if (is_selector != selectors)
			continue;
		lines = format_string("%s%s%s%s%s", earlier ?: "",
				      earlier ? "\n" : "",
				      pattern->excludes ? "!" : "",
				      pattern->kind == IMAGE_PATTERN ? "/" : "",
				      pattern->glob);
		free(earlier);
	}
	return lines;
}

static bool has_record(const struct records *records,
		       enum kobjc_record_kind kind,
		       const struct pattern *pattern)
{
	const void *record = NULL;

	while ((record = next_of_kind(records, record, kind)))
		if (pattern_matches(pattern, record_text(record)))
			return true;
	return false;
}

/* The kernel has not read the methods of an unrealized class. */
static bool has_unread_method(pid_t pid, const struct records *records,
			      const struct pattern *pattern)
{
	const struct kobjc_lists_record *lists = NULL;
	struct kobjc_method method;
	bool found = false;

	while ((lists = next_of_kind(records, lists, KOBJC_RECORD_LISTS))) {
		const struct kobjc_method *array = remote(lists->methods);

		for (uint32_t i = 0; !found && i < lists->method_count &&
				     READ(pid, method, &array[i]);
		     i++) {
			char *name = read_string(pid, remote(method.name));

			found = name && pattern_matches(pattern, name);
			free(name);
		}
	}
	return found;
}

static bool has_method(pid_t pid, const struct tree *tree, bool realized,
		       const struct pattern *pattern)
{
	bool found = false;

	for (size_t i = 0; !found && i < 2 * tree->count; i++) {
		const struct kobjc_class_record *cls =
			tree->nodes[i / 2].record;
		struct records records;

		if (!(cls->flags & KOBJC_CLASS_REALIZED) == realized ||
		    !read_records(tree->runtime, i % 2 ? cls->peer : cls->cls,
				  &records))
			continue;
		found = realized ? has_record(&records, KOBJC_RECORD_METHOD,
					      pattern) :
				   has_unread_method(pid, &records, pattern);
		free(records.bytes);
	}
	return found;
}

/* What @pattern fails to find, or NULL. */
static const char *find_absent(pid_t pid, const struct tree *tree,
			       const struct pattern *pattern)
{
	const struct records *all = &tree->records;

	if (pattern->kind == CLASS_PATTERN)
		return has_record(all, KOBJC_RECORD_CLASS, pattern) ? NULL :
								      "class";
	if (pattern->kind == IMAGE_PATTERN)
		return has_record(all, KOBJC_RECORD_IMAGE, pattern) ? NULL :
								      "image";
	if (has_method(pid, tree, true, pattern) ||
	    has_method(live_thread(pid), tree, false, pattern))
		return NULL;
	return "method";
}

void check_patterns(const struct filter *filter, pid_t pid,
		    const struct tree *tree)
{
	for (size_t i = 0; i < filter->count; i++) {
		const struct pattern *pattern = &filter->patterns[i];
		const char *absent = find_absent(pid, tree, pattern);

		if (absent)
			error(0, 0, "process %d has no %s '%s' so far", pid,
			      absent, escape(unescape(pattern->text)));
	}
}
