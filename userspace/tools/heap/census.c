// SPDX-License-Identifier: MIT
/*
 * An object is a cell of the object heap, or a block of malloc(), that has a class
 * where an instance has its isa. So programs need keep no count.
 */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "blocks.h"
#include "cells.h"
#include "census.h"
#include "target/memory.h"
#include "target/process.h"
#include "target/tree.h"

/* On GCC's runtime GNUstep allocates its own objects, each after a retain count. */
#define GNUSTEP_HEADER_WORDS 2
#define MAX_RETAIN_COUNT 0xffffff
/* The least capacity of the arrays of NSAutoreleasePool. */
#define MIN_POOL_CAPACITY 32

/* The most that malloc() adds to a request: its least size, and a useless rest. */
#define MAX_ROUNDING 32

struct tally {
	json_int_t count;
	json_int_t bytes;
	/* Where its instances have their isa, in words from the block's start. */
	size_t isa_index;
};

struct census {
	pid_t pid;
	struct tree tree;
	/* One for each of the tree's nodes. */
	struct tally *tallies;
	json_int_t other_bytes;
};

static bool uses_gnu_library(const struct maps *maps)
{
	for (size_t i = 0; i < maps->count; i++)
		if (strstr(maps->mappings[i].name, "/libobjc.so.4"))
			return true;
	return false;
}

static struct tally *tally_of(struct census *census, const struct node *node)
{
	return &census->tallies[node - census->tree.nodes];
}

static void find_gnustep_classes(struct census *census)
{
	bool has_header = false;

	for (size_t i = 0; i < census->tree.count; i++) {
		const struct node *node = census->tree.order[i];
		const char *name = record_text(node->record);

		if (!node->depth)
			has_header = !strcmp(name, "NSObject") ||
				     !strcmp(name, "NSProxy");
		if (has_header)
			tally_of(census, node)->isa_index =
				GNUSTEP_HEADER_WORDS;
	}
}

static bool is_object(const struct census *census, uint64_t address)
{
	uint64_t isa;

	return READ(census->pid, isa, remote(address)) &&
	       find_node(&census->tree, isa);
}

/* An array or a table can start with a class too. What follows gives most away. */
static bool lists_classes(struct census *census, const uint64_t *words,
			  uint64_t size, const struct kobjc_class_record *cls)
{
	bool has_second_class = find_node(&census->tree, words[1]);
	bool has_ivars = cls->instance_size > sizeof(*words);

	if (!has_ivars && size > BLOCK_WORDS * sizeof(*words) &&
	    is_object(census, words[1]))
		return true;
	if (size > cls->instance_size + MAX_ROUNDING)
		return has_second_class || !cls->superclass;
	return has_second_class && !has_ivars;
}

/* Up to Base 1.28 it is zero and a count, and in 1.31 a count and one flag. */
static bool is_gnustep_header(const uint64_t *words, uint64_t size)
{
	uint64_t pool_size = (GNUSTEP_HEADER_WORDS + words[1]) * sizeof(*words);

	if (words[0])
		return words[0] <= MAX_RETAIN_COUNT && words[1] <= 1;
	/* A pool's empty array has zero and its capacity, and then stale words. */
	return words[1] < MIN_POOL_CAPACITY ||
	       (words[1] <= MAX_RETAIN_COUNT &&
		size - pool_size > MAX_ROUNDING);
}

static struct tally *instance_at(struct census *census, const uint64_t *words,
				 uint64_t size, size_t index)
{
	const struct node *node = find_node(&census->tree, words[index]);

	if (!node || tally_of(census, node)->isa_index != index ||
	    size < index * sizeof(*words) + node->record->instance_size)
		return NULL;
	if (index ? !is_gnustep_header(words, size) :
		    lists_classes(census, words, size, node->record))
		return NULL;
	return tally_of(census, node);
}

/* @tally is NULL for what is no object. */
static void count(struct census *census, struct tally *tally, uint64_t size)
{
	if (tally) {
		tally->count++;
		tally->bytes += (json_int_t)size;
	} else {
		census->other_bytes += (json_int_t)size;
	}
}

static void count_block(void *context, const uint64_t words[BLOCK_WORDS],
			uint64_t size)
{
	struct census *census = context;

	count(census,
	      instance_at(census, words, size, 0) ?:
		      instance_at(census, words, size, GNUSTEP_HEADER_WORDS),
	      size);
}

static void count_cell(void *context, uint64_t isa, uint64_t size)
{
	struct census *census = context;
	const struct node *node = find_node(&census->tree, isa);

	if (isa)
		count(census, node ? tally_of(census, node) : NULL, size);
}

static json_t *describe_census(const struct census *census)
{
	json_t *classes = json_array();
	struct tally all = {};

	for (size_t i = 0; i < census->tree.count; i++) {
		const struct kobjc_class_record *cls =
			census->tree.nodes[i].record;
		const struct tally *tally = &census->tallies[i];

		if (!tally->count)
			continue;
		all.count += tally->count;
		all.bytes += tally->bytes;
		/* clang-format off */
		json_array_append_new(classes, json_pack("{so so so sI sI}",
			"name", text_value(record_text(cls)),
			"address", address_value(cls->cls),
			"image", image_path(&census->tree, cls->image),
			"count", tally->count,
			"bytes", tally->bytes));
		/* clang-format on */
	}
	return json_pack("{so s{sI sI} s{sI}}", "classes", classes, "total",
			 "count", all.count, "bytes", all.bytes, "other",
			 "bytes", census->other_bytes);
}

json_t *take_census(pid_t pid, int runtime)
{
	pid_t thread = live_thread(pid);
	struct census census = { .pid = thread };
	json_t *result = NULL;
	struct maps maps;

	read_maps(thread, &maps);
	read_tree_from(pid, dup(runtime), &census.tree);
	census.tallies =
		allocate_array(census.tree.count, sizeof(*census.tallies));
	if (uses_gnu_library(&maps))
		find_gnustep_classes(&census);

	list_cells(thread, &maps, count_cell, &census);
	if (list_blocks(thread, &maps, count_block, &census))
		result = describe_census(&census);
	free(census.tallies);
	free_tree(&census.tree);
	free_maps(&maps);
	return result;
}
