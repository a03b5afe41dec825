// SPDX-License-Identifier: MIT
/* kobjc classes */

#include <stdlib.h>
#include <string.h>

#include "inspect.h"
#include "target/process.h"
#include "target/tree.h"

#define INDENT 2
#define LABEL_WIDTH 80

static void print_tree(const json_t *classes)
{
	json_t *cls;
	size_t i;

	json_array_foreach(classes, i, cls) {
		char *state = state_phrase(cls);

		print_column(stdout, INDENT * (int)number_at(cls, "depth"),
			     text_at(cls, "name"));
		puts(state);
		free(state);
	}
}

static bool is_continuation(char utf8_byte)
{
	return (utf8_byte & 0xc0) == 0x80;
}

/*
 * In a label, a backslash starts an escape and an ampersand an entity. Graphviz
 * refuses a very long string and a very wide node, so both are broken up.
 */
static void print_label_text(const char *text)
{
	int column = 0;

	for (; *text; text++) {
		if (!is_continuation(*text) && ++column > LABEL_WIDTH) {
			fputs("\\n\" + \"", stdout);
			column = 1;
		}
		if (*text == '"' || *text == '\\')
			putchar('\\');
		putchar(*text);
		if (*text == '&')
			fputs("amp;", stdout);
	}
}

static const char *node_style(const char *state)
{
	if (!strcmp(state, "initialized"))
		return "style=filled, fillcolor=palegreen";
	if (!strcmp(state, "initializing") || !strcmp(state, "held"))
		return "style=filled, fillcolor=gold";
	if (!strcmp(state, "stranded") || !strcmp(state, "missing"))
		return "style=filled, fillcolor=salmon";
	return strcmp(state, "unrealized") ? "style=solid" : "style=dashed";
}

static void print_graph(const json_t *classes)
{
	json_t *cls;
	size_t i;

	puts("digraph classes {\n\trankdir=RL;\n\tnode [shape=box];");
	json_array_foreach(classes, i, cls) {
		const char *super = text_at(cls, "superclass_address");
		const char *address = text_at(cls, "address");
		char *state = state_phrase(cls);

		printf("\t\"%s\" [label=\"", address);
		print_label_text(text_at(cls, "name"));
		fputs("\\n", stdout);
		print_label_text(state);
		printf("\", %s];\n", node_style(text_at(cls, "state")));
		if (super)
			printf("\t\"%s\" -> \"%s\";\n", address, super);
		free(state);
	}
	puts("}");
}

int run_classes(const struct options *options)
{
	pid_t pid = parse_process(options->operands[0]);
	json_t *classes = json_array(), *document;
	struct tree tree;

	read_tree(pid, &tree);
	for (size_t i = 0; i < tree.count; i++) {
		json_t *cls = describe_node(&tree, tree.order[i]);

		json_object_set_new(cls, "depth",
				    json_integer(tree.order[i]->depth));
		json_array_append_new(classes, cls);
	}
	free_tree(&tree);

	document = json_pack("{si si so}", "version", DOCUMENT_VERSION, "pid",
			     pid, "classes", classes);
	if (options->json)
		print_json(stdout, document);
	else if (options->dot)
		print_graph(classes);
	else
		print_tree(classes);
	json_decref(document);
	close_output(stdout, "standard output");
	return EXIT_SUCCESS;
}
