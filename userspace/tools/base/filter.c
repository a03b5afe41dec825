// SPDX-License-Identifier: MIT
/* The patterns of --class, --selector and --image, in which * and ? are wild. */

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

/* The module takes a line for each pattern, so a newline can only be matched by ?. */
static char *quote_bytes(char *end, const char *bytes)
{
	for (; *bytes; bytes++) {
		if (strchr("*?[\\!/", *bytes))
			*end++ = '\\';
		*end++ = (char)(*bytes == '\n' ? '?' : *bytes);
	}
	return end;
}

/* Between wildcards, \xNN stands for a byte, even for an asterisk. */
static char *make_glob(const char *text)
{
	char *glob = allocate(2 * strlen(text) + 1), *end = glob;

	while (*text) {
		int length = (int)strcspn(text, "*?");
		char *piece = format_string("%.*s", length, text);
		char *bytes = unescape(piece);

		end = quote_bytes(end, bytes);
		text += length;
		if (*text)
			*end++ = *text++;
		free(bytes);
		free(piece);
	}
	return glob;
}

void add_pattern(struct filter *filter, enum pattern_kind kind, bool excludes,
		 const char *text)
{
	filter->patterns = grow_array(filter->patterns, filter->count,
				      sizeof(*filter->patterns));
	filter->patterns[filter->count++] = (struct pattern){
		kind, excludes, text,
		make_glob(kind == IMAGE_PATTERN ? basename(text) : text)
	};
}

/* @name has no escapes. That of an image is its path. */
bool pattern_matches(const struct pattern *pattern, const char *name)
{
	return !fnmatch(pattern->glob,
			pattern->kind == IMAGE_PATTERN ? basename(name) : name,
			0);
}

/* By the patterns of @kind alone. */
bool filter_accepts(const struct filter *filter, enum pattern_kind kind,
		    const char *name)
{
	bool only_excludes = true, chosen = false;

	for (size_t i = 0; i < filter->count; i++) {
		const struct pattern *pattern = &filter->patterns[i];

		if (pattern->kind != kind)
			continue;
		if (pattern->excludes && pattern_matches(pattern, name))
			return false;
		chosen |= pattern_matches(pattern, name);
		only_excludes &= pattern->excludes;
	}
	return chosen || only_excludes;
}
