// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>

#include "maps.h"
#include "process.h"

/* "START-END ACCESS OFFSET MAJOR:MINOR INODE   NAME", which is kept and cut up. */
static void parse_mapping(char *line, struct mapping *mapping)
{
	mapping->start = strtoull(line, &line, 16);
	mapping->end = strtoull(line + 1, &line, 16);
	line++;
	mapping->access = strsep(&line, " ");
	mapping->offset = strtoull(line, &line, 16);
	mapping->device = strtoull(line, &line, 16) << 32;
	mapping->device |= strtoull(line + 1, &line, 16);
	mapping->inode = strtoull(line, &line, 10);
	mapping->name = line + strspn(line, " ");
}

void read_maps(pid_t pid, struct maps *maps)
{
	size_t lines = 0;
	char *rest;

	*maps = (struct maps){ .text = read_proc_file(pid, "maps") };
	for (rest = maps->text; (rest = strchr(rest, '\n')); rest++)
		lines++;
	maps->mappings = allocate_array(lines, sizeof(*maps->mappings));
	for (rest = maps->text; maps->count < lines;)
		parse_mapping(strsep(&rest, "\n"),
			      &maps->mappings[maps->count++]);
}

void free_maps(struct maps *maps)
{
	free(maps->mappings);
	free(maps->text);
}

static int compare_mapping(const void *key, const void *element)
{
	const struct mapping *mapping = element;
	const uint64_t *address = key;

	return (*address >= mapping->end) - (*address < mapping->start);
}

const struct mapping *find_mapping(const struct maps *maps, uint64_t address)
{
	return bsearch(&address, maps->mappings, maps->count,
		       sizeof(*maps->mappings), compare_mapping);
}
