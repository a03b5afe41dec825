// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process.h"
#include "stopped.h"
#include "tree.h"

static int by_address(const void *a, const void *b)
{
	const struct node *first = a, *second = b;

	return compare_numbers(first->record->cls, second->record->cls);
}

/* Of two classes with one name, the older comes first. */
static int by_name(const void *a, const void *b)
{
	const struct node *const *first = a, *const *second = b;
	const void *one = (*first)->record, *other = (*second)->record;

	return strcmp(record_text(one), record_text(other)) ?:
		       compare_numbers((uintptr_t)one, (uintptr_t)other);
}

static int by_image(const void *a, const void *b)
{
	const struct kobjc_image_record *const *first = a, *const *second = b;

	return compare_numbers((*first)->image, (*second)->image);
}

struct node *find_node(const struct tree *tree, uint64_t address)
{
	const struct kobjc_class_record record = { .cls = address };
	const struct node key = { .record = &record };

	return bsearch(&key, tree->nodes, tree->count, sizeof(key), by_address);
}

json_t *image_path(const struct tree *tree, uint64_t image)
{
	const struct kobjc_image_record record = { .image = image };
	const struct kobjc_image_record *key = &record, **found;

	found = bsearch(&key, tree->images, tree->image_count, sizeof(key),
			by_image);
	return text_value(found ? record_text(*found) : NULL);
}

static void index_records(struct tree *tree)
{
	const struct records *records = &tree->records;
	const struct kobjc_waiter_record *waiter = NULL;
	const void *record = NULL;

	/* A record is larger than its struct, so these sizes are upper bounds. */
	tree->nodes =
		allocate_array(records->size / sizeof(*tree->nodes->record),
			       sizeof(*tree->nodes));
	tree->images = allocate_array(records->size / sizeof(**tree->images),
				      sizeof(*tree->images));

	while ((record = next_of_kind(records, record, KOBJC_RECORD_CLASS)))
		tree->nodes[tree->count++].record = record;
	while ((record = next_of_kind(records, record, KOBJC_RECORD_IMAGE)))
		tree->images[tree->image_count++] = record;
	qsort(tree->nodes, tree->count, sizeof(*tree->nodes), by_address);
	qsort(tree->images, tree->image_count, sizeof(*tree->images), by_image);

	for (size_t i = 0; i < tree->count; i++)
		tree->nodes[i].waiters = json_array();
	while ((waiter = next_of_kind(records, waiter, KOBJC_RECORD_WAITER))) {
		struct node *node = find_node(tree, waiter->cls);

		if (node)
			json_array_append_new(node->waiters,
					      json_integer(waiter->thread));
	}
}

static bool is_unfinished(const struct node *node)
{
	return node->record->initialize == KOBJC_INITIALIZE_RUNNING ||
	       node->record->initialize == KOBJC_INITIALIZE_STRANDED;
}

static struct node *first_unlisted(struct node *node)
{
	while (node && node->listed)
		node = node->sibling;
	return node;
}

/* Lists @top and its descendants at @end, and returns the new end. */
static struct node **list_subtree(struct node *top, struct node **end)
{
	struct node *node = top;

	while (node) {
		struct node *next;

		if (node != top) {
			node->depth = node->super->depth + 1;
			node->unfinished = node->super->unfinished;
		}
		if (!node->unfinished && is_unfinished(node))
			node->unfinished = node;
		node->listed = true;
		*end++ = node;

		next = first_unlisted(node->first_subclass);
		for (; !next && node != top; node = node->super)
			next = first_unlisted(node->sibling);
		node = next;
	}
	return end;
}

static void link_nodes(struct tree *tree)
{
	struct node **named = allocate_array(tree->count, sizeof(*named));
	struct node **end;

	for (size_t i = 0; i < tree->count; i++)
		named[i] = &tree->nodes[i];
	qsort(named, tree->count, sizeof(*named), by_name);

	for (size_t i = tree->count; i--;) {
		struct node *node = named[i];

		node->super = find_node(tree, node->record->superclass);
		if (node->super) {
			node->sibling = node->super->first_subclass;
			node->super->first_subclass = node;
		}
	}

	tree->order = allocate_array(tree->count, sizeof(*tree->order));
	end = tree->order;
	for (size_t i = 0; i < tree->count; i++)
		if (!named[i]->super)
			end = list_subtree(named[i], end);
	/* Unrealized classes can form a cycle, once an address is reused. */
	for (size_t i = 0; i < tree->count; i++)
		if (!named[i]->listed)
			end = list_subtree(named[i], end);
	free(named);
}

static void add_waiter(struct node *node, pid_t thread)
{
	json_t *waiter;
	size_t i;

	/* It may have stopped since the records were read. */
	json_array_foreach(node->waiters, i, waiter)
		if (json_integer_value(waiter) == thread)
			return;
	json_array_append_new(node->waiters, json_integer(thread));
}

struct node *find_class(const struct tree *tree, uint64_t address)
{
	struct node *node = find_node(tree, address);

	for (size_t i = 0; !node && i < tree->count; i++)
		if (tree->nodes[i].record->peer == address)
			node = &tree->nodes[i];
	return node;
}

/* It is the topmost +initialize that another thread is running. */
struct node *awaited_initialize(const struct tree *tree, pid_t thread,
				uint64_t cls)
{
	struct node *node = find_class(tree, cls), *awaited = NULL;

	for (; node; node = node->depth ? node->super : NULL)
		if (node->record->initialize == KOBJC_INITIALIZE_RUNNING &&
		    node->record->thread != thread)
			awaited = node;
	return awaited;
}

static void add_stopped_waiter(void *tree, pid_t thread, uint64_t cls)
{
	struct node *awaited = awaited_initialize(tree, thread, cls);

	if (awaited)
		add_waiter(awaited, thread);
}

void read_tree(pid_t pid, struct tree *tree)
{
	read_tree_from(pid, open_runtime(pid), tree);
}

void read_tree_from(pid_t pid, int runtime, struct tree *tree)
{
	*tree = (struct tree){ .runtime = runtime };
	read_records(tree->runtime, 0, &tree->records);
	index_records(tree);
	link_nodes(tree);
	find_stopped_waiters(pid, add_stopped_waiter, tree);
}

void free_tree(struct tree *tree)
{
	for (size_t i = 0; i < tree->count; i++)
		json_decref(tree->nodes[i].waiters);
	free(tree->order);
	free(tree->images);
	free(tree->nodes);
	free(tree->records.bytes);
	close(tree->runtime);
}

static const char *state_of(const struct node *node)
{
	const struct kobjc_class_record *record = node->record;

	if (record->flags & KOBJC_CLASS_MISSING)
		return "missing";
	if (record->flags & KOBJC_CLASS_CONSTRUCTING)
		return "constructing";
	if (!(record->flags & KOBJC_CLASS_REALIZED))
		return "unrealized";

	switch (record->initialize) {
	case KOBJC_INITIALIZE_RUNNING:
		return "initializing";
	case KOBJC_INITIALIZE_STRANDED:
		return "stranded";
	case KOBJC_INITIALIZE_OVER:
		return node->unfinished ? "held" : "initialized";
	default:
		return "realized";
	}
}

json_t *describe_node(const struct tree *tree, const struct node *node)
{
	const struct kobjc_class_record *record = node->record;
	const char *super = node->super ? record_text(node->super->record) :
					  NULL;
	bool running = record->initialize == KOBJC_INITIALIZE_RUNNING;
	const char *state = state_of(node);
	const char *holder = NULL;

	if (node->unfinished && !strcmp(state, "held"))
		holder = record_text(node->unfinished->record);

	/* clang-format off */
	return json_pack("{so so so so so ss so so sO}",
		"name", text_value(record_text(record)),
		"address", address_value(record->cls),
		"superclass", text_value(super),
		"superclass_address", address_value(super ? record->superclass : 0),
		"image", image_path(tree, record->image),
		"state", state,
		"thread", running ? json_integer(record->thread) : json_null(),
		"held_by", text_value(holder),
		"waiters", node->waiters);
	/* clang-format on */
}

char *state_phrase(const json_t *cls)
{
	json_t *waiters = json_object_get(cls, "waiters"), *waiter;
	const char *lead = json_array_size(waiters) > 1 ?
				   "; awaited by threads " :
				   "; awaited by thread ";
	char *phrase;
	size_t size, i;
	FILE *out = open_memstream(&phrase, &size);

	if (!out)
		fail(0, "out of memory");

	fputs(text_at(cls, "state"), out);
	if (json_is_integer(json_object_get(cls, "thread")))
		fprintf(out, " on thread %lld", number_at(cls, "thread"));
	if (text_at(cls, "held_by"))
		fprintf(out, " by +[%s initialize]", text_at(cls, "held_by"));
	json_array_foreach(waiters, i, waiter)
		fprintf(out, "%s%lld", i ? ", " : lead,
			json_integer_value(waiter));
	close_output(out, "to memory");
	return phrase;
}
