// SPDX-License-Identifier: MIT
/* kobjc changes */

#include <stdlib.h>
#include <string.h>

#include "inspect.h"
#include "target/code.h"
#include "target/memory.h"
#include "target/process.h"
#include "target/tree.h"

struct survey {
	const struct filter *filter;
	struct tree tree;
	struct symbols symbols;
	json_t *changes;
};

/* A class or a metaclass, while its methods are visited in lookup order. */
struct side {
	struct survey *survey;
	const struct kobjc_class_record *cls;
	/* By selector, the name and code of the category whose method is used. */
	json_t *winners;
	json_t *changes;
};

struct method {
	const struct kobjc_class_record *cls;
	const struct kobjc_lists_record *lists;
	const char *selector;
	uint64_t imp;
};

static bool is_meta(const struct kobjc_class_record *cls)
{
	return cls->flags & KOBJC_CLASS_META;
}

static const char *category_of(const struct method *method)
{
	return method->lists->category ? record_text(method->lists) : NULL;
}

static json_t *code_of(struct survey *survey, const struct method *method,
		       uint64_t imp)
{
	json_t *name = method_name(is_meta(method->cls),
				   record_text(method->cls),
				   category_of(method), method->selector);
	struct location place = locate(&survey->symbols, imp);
	json_t *code;

	/* learn_methods() has only those of realized classes. */
	if (place.binary && !(method->cls->flags & KOBJC_CLASS_REALIZED))
		add_method_name(place.binary, place.offset, name);
	code = describe_code(&survey->symbols, imp, name);
	json_decref(name);
	return code;
}

/* Steals @old and @new. Returns the change, which @side owns. */
static json_t *add_change(struct side *side, const struct method *method,
			  const char *how, json_t *old, json_t *new)
{
	const char *cls = record_text(side->cls);
	bool meta = is_meta(side->cls);
	json_t *change;

	/* clang-format off */
	change = json_pack("{so so so sb so ss sn so so}",
		"name", method_name(meta, cls, NULL, method->selector),
		"class", text_value(cls),
		"selector", text_value(method->selector),
		"meta", meta,
		"category", text_value(category_of(method)),
		"change", how,
		"hidden_by",
		"old", old,
		"new", new);
	/* clang-format on */
	json_array_append_new(side->changes, change);
	return change;
}

/* The code of the first method in @records for @selector, or NULL. */
static json_t *find_code(struct survey *survey, const struct records *records,
			 const char *selector)
{
	struct method method = { next_record(records, NULL), NULL, selector,
				 0 };
	const struct kobjc_record *head = NULL;

	while ((head = next_record(records, head))) {
		const struct kobjc_method_record *record = (const void *)head;

		if (head->kind == KOBJC_RECORD_LISTS)
			method.lists = (const void *)head;
		if (head->kind == KOBJC_RECORD_METHOD && method.lists &&
		    !strcmp(record_text(record), selector))
			return code_of(survey, &method, record->imp);
	}
	return NULL;
}

/* Ancestors are read one by one and may change meanwhile, so bound the walk. */
static json_t *inherited_code(const struct side *side, const char *selector)
{
	const struct tree *tree = &side->survey->tree;
	uint64_t super = side->cls->superclass;
	struct records records;
	json_t *code = NULL;

	for (size_t steps = 0; super && !code && steps <= 2 * tree->count &&
			       read_records(tree->runtime, super, &records);
	     steps++) {
		const struct kobjc_class_record *cls =
			next_record(&records, NULL);

		code = find_code(side->survey, &records, selector);
		super = cls->superclass;
		free(records.bytes);
	}
	return code ?: json_null();
}

static void check_hidden(struct side *side, const struct method *method)
{
	size_t length = strlen(method->selector);
	json_t *winner =
		json_object_getn(side->winners, method->selector, length);
	json_t *change;

	/* Each +load is called, so one never hides another. */
	if (is_meta(side->cls) && !strcmp(method->selector, "load"))
		return;
	if (winner) {
		change = add_change(
			side, method, "hidden",
			code_of(side->survey, method, method->imp),
			json_incref(json_object_get(winner, "code")));
		json_object_set(change, "hidden_by",
				json_object_get(winner, "category"));
	} else if (category_of(method)) {
		json_object_setn_new_nocheck(
			side->winners, method->selector, length,
			json_pack("{so so}", "category",
				  text_value(category_of(method)), "code",
				  code_of(side->survey, method, method->imp)));
	}
}

static void visit_method(struct side *side,
			 const struct kobjc_lists_record *lists,
			 const struct kobjc_method_record *record)
{
	const struct method method = { side->cls, lists, record_text(record),
				       record->imp };
	struct survey *survey = side->survey;

	if (lists->source == KOBJC_SOURCE_ADDED)
		add_change(side, &method, "added",
			   inherited_code(side, method.selector),
			   code_of(survey, &method, record->first_imp));
	if (record->changed)
		add_change(side, &method, change_word(record->changed),
			   code_of(survey, &method, record->first_imp),
			   code_of(survey, &method, record->imp));
	check_hidden(side, &method);
}

/* The kernel has not read the methods of an unrealized class, so this does. */
static void visit_unrealized(struct side *side,
			     const struct kobjc_lists_record *lists)
{
	const struct kobjc_method *array = remote(lists->methods);
	pid_t pid = side->survey->symbols.pid;
	struct kobjc_method entry;

	if (!lists->category && !json_object_size(side->winners))
		return;
	for (uint32_t i = 0;
	     i < lists->method_count && READ(pid, entry, &array[i]); i++) {
		char *selector = read_string(pid, remote(entry.name));

		if (selector)
			check_hidden(side,
				     &(struct method){ side->cls, lists,
						       selector, entry.imp });
		free(selector);
	}
}

static int by_selector(const void *a, const void *b)
{
	json_t *const *first = a, *const *second = b;

	return strcmp(text_at(*first, "selector"), text_at(*second, "selector")) ?:
		       strcmp(text_at(*first, "change"),
			      text_at(*second, "change"));
}

static bool accepts(const struct filter *filter, enum pattern_kind kind,
		    const char *text)
{
	char *name = unescape(text ?: "");
	bool accepted = filter_accepts(filter, kind, name);

	free(name);
	return accepted;
}

/* The image that counts is the one that has the new code. */
static bool is_wanted(const struct filter *filter, const json_t *change)
{
	return accepts(filter, SELECTOR_PATTERN, text_at(change, "selector")) &&
	       accepts(filter, CLASS_PATTERN, text_at(change, "class")) &&
	       accepts(filter, IMAGE_PATTERN,
		       text_at(json_object_get(change, "new"), "file"));
}

static void scan_class(struct survey *survey, uint64_t address)
{
	const struct kobjc_lists_record *lists = NULL;
	const struct kobjc_record *head = NULL;
	struct records records;
	struct side side;
	json_t *change;
	size_t i;

	if (!read_records(survey->tree.runtime, address, &records))
		return;
	side = (struct side){ survey, next_record(&records, NULL),
			      json_object(), json_array() };

	while ((head = next_record(&records, head))) {
		if (head->kind == KOBJC_RECORD_METHOD && lists)
			visit_method(&side, lists, (const void *)head);
		if (head->kind != KOBJC_RECORD_LISTS)
			continue;
		lists = (const void *)head;
		if (!(side.cls->flags & KOBJC_CLASS_REALIZED))
			visit_unrealized(&side, lists);
	}

	sort_array(side.changes, by_selector);
	json_array_foreach(side.changes, i, change)
		if (is_wanted(survey->filter, change))
			json_array_append(survey->changes, change);
	json_decref(side.changes);
	json_decref(side.winners);
	free(records.bytes);
}

static void print_change(const json_t *change)
{
	json_t *old = json_object_get(change, "old");
	json_t *new = json_object_get(change, "new");

	printf("%s", text_at(change, "name"));
	if (text_at(change, "category"))
		printf(" of category %s", text_at(change, "category"));
	printf(": %s", text_at(change, "change"));
	if (text_at(change, "hidden_by"))
		printf(" by category %s", text_at(change, "hidden_by"));

	if (!json_is_null(old)) {
		fputs("\n    old  ", stdout);
		print_code(old);
	}
	fputs("\n    new  ", stdout);
	if (json_equal(old, new))
		fputs("the same", stdout);
	else
		print_code(new);
	putchar('\n');
}

int run_changes(const struct options *options)
{
	pid_t pid = parse_process(options->operands[0]);
	struct survey survey = { .filter = &options->filter,
				 .changes = json_array() };
	json_t *document, *change;
	size_t i;

	read_tree(pid, &survey.tree);
	open_symbols(live_thread(pid) ?: pid, &survey.symbols);
	learn_methods(&survey.symbols, survey.tree.runtime);
	for (i = 0; i < survey.tree.count; i++) {
		const struct kobjc_class_record *cls =
			survey.tree.order[i]->record;

		scan_class(&survey, cls->cls);
		if (!(cls->flags & KOBJC_CLASS_DUPLICATE))
			scan_class(&survey, cls->peer);
	}
	close_symbols(&survey.symbols);
	free_tree(&survey.tree);

	document = json_pack("{si si so}", "version", DOCUMENT_VERSION, "pid",
			     pid, "changes", survey.changes);
	if (options->json) {
		print_json(stdout, document);
	} else if (!json_array_size(survey.changes)) {
		printf("No %smethod has been set, exchanged, added or hidden.\n",
		       options->filter.count ? "such " : "");
	} else {
		json_array_foreach(survey.changes, i, change)
			print_change(change);
	}
	json_decref(document);
	close_output(stdout, "standard output");
	return EXIT_SUCCESS;
}
