/* SPDX-License-Identifier: MIT */
/* A process's classes at one instant, linked into their tree. */
#ifndef KOBJC_TOOLS_TREE_H
#define KOBJC_TOOLS_TREE_H

#include "records.h"

struct node {
	const struct kobjc_class_record *record;
	struct node *super;
	struct node *first_subclass;
	struct node *sibling;
	/* The topmost class, from this one up, whose +initialize is not over. */
	const struct node *unfinished;
	json_t *waiters;
	unsigned int depth;
	bool listed;
};

struct tree {
	int runtime;
	struct records records;
	size_t count;
	/* By address. */
	struct node *nodes;
	/* Each class before its subclasses, and siblings by name. */
	struct node **order;
	size_t image_count;
	/* By address. */
	const struct kobjc_image_record **images;
};

void read_tree(pid_t pid, struct tree *tree);
/* Takes over @runtime, which is that of @pid. */
void read_tree_from(pid_t pid, int runtime, struct tree *tree);
void free_tree(struct tree *tree);

/* NULL unless a class is at @address. */
struct node *find_node(const struct tree *tree, uint64_t address);
/* Likewise, but it also finds a class by its metaclass, slowly. */
struct node *find_class(const struct tree *tree, uint64_t address);
/* The class whose +initialize keeps @thread from messaging @cls, or NULL. */
struct node *awaited_initialize(const struct tree *tree, pid_t thread,
				uint64_t cls);

/* Null for zero, or an image that the tree does not know. */
json_t *image_path(const struct tree *tree, uint64_t image);
/* What both "classes" and "class" say of a class. */
json_t *describe_node(const struct tree *tree, const struct node *node);
/* The state in such a description, as a phrase to free(). */
char *state_phrase(const json_t *cls);

#endif /* KOBJC_TOOLS_TREE_H */
