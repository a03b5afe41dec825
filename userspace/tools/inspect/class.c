// SPDX-License-Identifier: MIT
/* kobjc class */

#include <stdlib.h>
#include <string.h>

#include "detail.h"
#include "inspect.h"
#include "target/code.h"
#include "target/process.h"

static void print_sizes(const char *title, const json_t *side)
{
	printf("  %-10s %s: ro %lld, rw %lld, rw_ext %lld bytes\n", title,
	       text_at(side, "address"), number_at(side, "ro_bytes"),
	       number_at(side, "rw_bytes"), number_at(side, "rw_ext_bytes"));
}

static void print_categories(const json_t *categories, bool attached)
{
	json_t *category;
	size_t i;

	if (json_array_size(categories))
		printf("\n%s, in the order of search:\n",
		       attached ? "Categories" : "Queued categories");
	json_array_foreach(categories, i, category) {
		printf("  %s: %lld instance and %lld class methods, from %s\n",
		       text_at(category, "name"),
		       number_at(category, "instance_method_count"),
		       number_at(category, "class_method_count"),
		       text_at(category, "image"));
	}
}

static const char *readable(const json_t *object, const char *key)
{
	return text_at(object, key) ?: "(unreadable)";
}

static void end_with_category(const json_t *object)
{
	if (text_at(object, "category"))
		printf(", from category %s", text_at(object, "category"));
	putchar('\n');
}

static void print_ivar(const json_t *ivar)
{
	printf("  %6lld", number_at(ivar, "offset"));
	print_column(stdout, 2, readable(ivar, "name"));
	puts(readable(ivar, "type"));
}

static void print_property(const json_t *property)
{
	print_column(stdout, 2, readable(property, "name"));
	printf("%s%s", readable(property, "attributes"),
	       flag_at(property, "meta") ? ", of the class" : "");
	end_with_category(property);
}

static void print_protocol(const json_t *protocol)
{
	printf("  %s", readable(protocol, "name"));
	end_with_category(protocol);
}

static void print_section(const char *title, const json_t *items,
			  void (*print)(const json_t *item))
{
	json_t *item;
	size_t i;

	if (json_array_size(items))
		printf("\n%s:\n", title);
	json_array_foreach(items, i, item)
		print(item);
}

static void print_declared(const json_t *cls)
{
	if (json_is_null(json_object_get(cls, "ivars")))
		puts("\nIts ivars, properties and protocols cannot be read.");
	print_section("Ivars, by offset", json_object_get(cls, "ivars"),
		      print_ivar);
	print_section("Properties", json_object_get(cls, "properties"),
		      print_property);
	print_section("Protocols", json_object_get(cls, "protocols"),
		      print_protocol);
}

static void print_method(const char *lead, const json_t *method)
{
	const char *symbol = text_at(method, "imp_symbol");
	const char *file = text_at(method, "imp_file");
	const char *name = text_at(method, "name");

	printf("%s%s at %s", lead, name, text_at(method, "imp") ?: "0");
	if (!symbol && file)
		printf(" in %s", file);
	if (!strcmp(text_at(method, "source"), "added"))
		fputs(", added at run time", stdout);
	if (flag_at(method, "imp_block"))
		fputs(", a block", stdout);
	if (symbol && strcmp(symbol, name) != 0)
		printf(", runs %s", symbol);
	if (text_at(method, "change")) {
		printf("\n      %s; it was ", text_at(method, "change"));
		print_code(json_object_get(method, "old"));
	}
	putchar('\n');
}

static void print_methods(const char *title, const json_t *methods)
{
	json_t *method, *hidden;
	size_t i, j;

	if (json_array_size(methods))
		printf("\n%s methods:\n", title);
	json_array_foreach(methods, i, method) {
		print_method("  ", method);
		json_array_foreach(json_object_get(method, "hides"), j, hidden)
			print_method("      hides ", hidden);
	}
}

static const char *bucket_phrase(const json_t *entry)
{
	if (!strcmp(text_at(entry, "holds"), "miss"))
		return "flushed";
	if (!strcmp(text_at(entry, "holds"), "forward"))
		return "no method";
	return text_at(entry, "method") ?: text_at(entry, "imp") ?: "0";
}

static void print_cache(const char *title, const json_t *cache)
{
	json_t *entries = json_object_get(cache, "entries"), *entry;
	size_t i;

	if (!number_at(cache, "buckets")) {
		printf("\n%s cache: none\n", title);
		return;
	}

	printf("\n%s cache, %zu of %lld buckets used:\n", title,
	       json_array_size(entries), number_at(cache, "buckets"));
	json_array_foreach(entries, i, entry) {
		print_column(stdout, 2, text_at(entry, "selector"));
		printf("%s%s\n", bucket_phrase(entry),
		       flag_at(entry, "own") ? " (in this class alone)" : "");
	}
}

static void print_class(const json_t *cls)
{
	json_t *side = json_object_get(cls, "class");
	json_t *meta = json_object_get(cls, "metaclass");
	bool realized = json_is_array(json_object_get(side, "methods"));
	const char *super = text_at(cls, "superclass");
	char *state = state_phrase(cls);

	printf("%s%s%s\n", text_at(cls, "name"), super ? " : " : "",
	       super ?: "");
	printf("  %-10s %s\n", "state", state);
	printf("  %-10s %s\n", "image",
	       text_at(cls, "image") ?: "none: made at run time");
	printf("  %-10s %lld bytes\n", "instance",
	       number_at(cls, "instance_size"));
	print_sizes("class", side);
	print_sizes("metaclass", meta);
	print_declared(cls);
	print_categories(json_object_get(cls, "categories"), realized);
	free(state);

	if (!realized) {
		printf("\nIt has %lld instance and %lld class methods of its own.\n",
		       number_at(side, "own_method_count"),
		       number_at(meta, "own_method_count"));
		puts("The kernel does not read methods until their class is realized.");
		return;
	}
	print_methods("Instance", json_object_get(side, "methods"));
	print_methods("Class", json_object_get(meta, "methods"));
	print_cache("Instance", json_object_get(side, "cache"));
	print_cache("Class", json_object_get(meta, "cache"));
}

/* @name is as the process has it, or as we print it. */
static json_t *describe_named(pid_t pid, const char *name, bool inherited)
{
	struct inquiry inquiry = { .inherited = inherited };
	json_t *classes = json_array();
	char *bytes = unescape(name);

	read_tree(pid, &inquiry.tree);
	open_symbols(live_thread(pid) ?: pid, &inquiry.symbols);
	learn_methods(&inquiry.symbols, inquiry.tree.runtime);
	for (size_t i = 0; i < inquiry.tree.count; i++) {
		const struct node *node = inquiry.tree.order[i];
		const char *own = record_text(node->record);

		if (!strcmp(own, name) || !strcmp(own, bytes))
			json_array_append_new(classes,
					      describe_class(&inquiry, node));
	}
	if (!json_array_size(classes))
		fail(0, "process %d has no class '%s'", pid, escape(bytes));
	close_symbols(&inquiry.symbols);
	free_tree(&inquiry.tree);
	free(bytes);
	return classes;
}

int run_class(const struct options *options)
{
	pid_t pid = parse_process(options->operands[0]);
	json_t *classes, *document, *cls;
	size_t i;

	classes = describe_named(pid, options->operands[1], options->inherited);
	document = json_pack("{si si so}", "version", DOCUMENT_VERSION, "pid",
			     pid, "classes", classes);
	if (options->json) {
		print_json(stdout, document);
	} else {
		json_array_foreach(classes, i, cls) {
			fputs(i ? "\n" : "", stdout);
			print_class(cls);
		}
	}
	json_decref(document);
	close_output(stdout, "standard output");
	return EXIT_SUCCESS;
}
