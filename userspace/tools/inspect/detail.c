// SPDX-License-Identifier: MIT
/*
 * The kernel lists a class's methods in lookup order. So in a walk from the class
 * to its root, the first method for a selector is the one that a message runs (the
 * winner), and it hides the later ones. A "side" is a class or its metaclass.
 */

#include <stdlib.h>
#include <string.h>

#include "detail.h"
#include "target/code.h"
#include "target/declared.h"

/* The walk from a class, or from a metaclass, to its root class. */
struct walk {
	struct inquiry *inquiry;
	/* What is listed: each selector's winner, and every +load. */
	json_t *methods;
	/* The winners, by selector. */
	json_t *winners;
	bool in_ancestor;
};

static json_t *describe_method(struct symbols *symbols,
			       const struct kobjc_class_record *cls,
			       const struct kobjc_lists_record *lists,
			       const struct kobjc_method_record *method)
{
	static const char *const sources[] = {
		[KOBJC_SOURCE_CLASS] = "class",
		[KOBJC_SOURCE_CATEGORY] = "category",
		[KOBJC_SOURCE_ADDED] = "added",
	};
	const char *category = lists->category ? record_text(lists) : NULL;
	json_t *name = method_name(cls->flags & KOBJC_CLASS_META,
				   record_text(cls), category,
				   record_text(method));
	json_t *code = describe_code(symbols, method->imp, name), *value;

	/* clang-format off */
	value = json_pack("{sO so so so ss sO sO sO sO ss? so}",
		"name", name,
		"selector", text_value(record_text(method)),
		"class", text_value(record_text(cls)),
		"category", text_value(category),
		"source", lists->source <= KOBJC_SOURCE_ADDED ?
			sources[lists->source] : "unknown",
		"imp", json_object_get(code, "imp"),
		"imp_file", json_object_get(code, "file"),
		"imp_symbol", json_object_get(code, "symbol"),
		"imp_block", json_object_get(code, "block"),
		"change", change_word(method->changed),
		"old", method->changed ?
			describe_code(symbols, method->first_imp, name) :
			json_null());
	/* clang-format on */
	json_decref(code);
	json_decref(name);
	return value;
}

static void visit_method(struct walk *walk, json_t *method, bool is_load)
{
	const char *selector = text_at(method, "selector");
	json_t *winner = json_object_get(walk->winners, selector);

	json_object_set_new(method, "inherited",
			    json_boolean(walk->in_ancestor));
	/* Each +load is called, so one never hides another. */
	if (winner && !is_load) {
		json_array_append(json_object_get(winner, "hides"), method);
		return;
	}

	json_object_set_new(method, "hides", json_array());
	if (!winner)
		json_object_set(walk->winners, selector, method);
	if (!walk->in_ancestor || (walk->inquiry->inherited && !winner))
		json_array_append(walk->methods, method);
}

static void visit_methods(struct walk *walk, const struct records *records)
{
	const struct kobjc_class_record *cls = next_record(records, NULL);
	const struct kobjc_lists_record *lists = NULL;
	const struct kobjc_record *head = NULL;

	while ((head = next_record(records, head))) {
		const void *record = head;
		json_t *method;

		if (head->kind == KOBJC_RECORD_LISTS)
			lists = record;
		if (head->kind != KOBJC_RECORD_METHOD || !lists)
			continue;

		method = describe_method(&walk->inquiry->symbols, cls, lists,
					 record);
		visit_method(walk, method,
			     cls->flags & KOBJC_CLASS_META &&
				     !strcmp(record_text(record), "load"));
		json_decref(method);
	}
}

/*
 * Ancestors are read one by one. A process that changes superclasses meanwhile
 * could make them seem to form a cycle, so the walk is bounded.
 */
static void visit_ancestors(struct walk *walk, uint64_t super)
{
	const struct tree *tree = &walk->inquiry->tree;
	struct records records;

	walk->in_ancestor = true;
	for (size_t steps = 0; super && steps <= 2 * tree->count; steps++) {
		const struct kobjc_class_record *cls;

		if (!read_records(tree->runtime, super, &records))
			return;
		visit_methods(walk, &records);
		cls = next_record(&records, NULL);
		super = cls->superclass;
		free(records.bytes);
	}
}

static json_t *describe_bucket(const struct walk *walk,
			       const struct kobjc_bucket_record *bucket)
{
	json_t *selector = text_value(record_text(bucket));
	json_t *winner =
		json_object_get(walk->winners, json_string_value(selector));
	const char *holds = "method";
	json_t *imp;

	if (bucket->flags & KOBJC_CACHED_MISS)
		holds = "miss";
	else if (bucket->flags & KOBJC_CACHED_FORWARD)
		holds = "forward";
	imp = address_value(strcmp(holds, "method") ? 0 : bucket->imp);
	if (!json_equal(imp, json_object_get(winner, "imp")))
		winner = NULL;

	return json_pack("{so ss sb so sO? si}", "selector", selector, "holds",
			 holds, "own", bucket->flags & KOBJC_CACHED_OWN, "imp",
			 imp, "method", json_object_get(winner, "name"),
			 "probes", bucket->probes);
}

static int by_selector(const void *a, const void *b)
{
	json_t *const *first = a, *const *second = b;

	return strcmp(text_at(*first, "selector"),
		      text_at(*second, "selector"));
}

static json_t *describe_cache(const struct walk *walk,
			      const struct records *records)
{
	const struct kobjc_class_record *cls = next_record(records, NULL);
	json_t *entries = json_array();
	const void *bucket = NULL;

	while ((bucket = next_of_kind(records, bucket, KOBJC_RECORD_BUCKET)))
		json_array_append_new(entries, describe_bucket(walk, bucket));
	sort_array(entries, by_selector);
	return json_pack("{si so}", "buckets", cls->buckets, "entries",
			 entries);
}

/*
 * Returns how many methods are the class's own, and notes each category's in
 * @counts, by its address.
 */
static int count_methods(const struct records *records, json_t *counts)
{
	const struct kobjc_lists_record *lists = NULL;
	int own = 0;

	while ((lists = next_of_kind(records, lists, KOBJC_RECORD_LISTS))) {
		if (lists->source == KOBJC_SOURCE_CLASS)
			own = lists->method_count;
		if (lists->category)
			json_object_setn_new_nocheck(
				counts, (const char *)&lists->category,
				sizeof(lists->category),
				json_integer(lists->method_count));
	}
	return own;
}

static json_t *describe_side(struct inquiry *inquiry,
			     const struct records *records, json_t *counts)
{
	const struct kobjc_class_record *cls = next_record(records, NULL);
	bool realized = cls->flags & KOBJC_CLASS_REALIZED;
	struct walk walk = {
		.inquiry = inquiry,
		.methods = json_array(),
		.winners = json_object(),
	};
	json_t *side;

	if (realized) {
		visit_methods(&walk, records);
		visit_ancestors(&walk, cls->superclass);
		sort_array(walk.methods, by_selector);
	}

	/* clang-format off */
	side = json_pack("{so sI sI sI si sO so}",
		"address", address_value(cls->cls),
		"ro_bytes", (json_int_t)cls->ro_bytes,
		"rw_bytes", (json_int_t)cls->rw_bytes,
		"rw_ext_bytes", (json_int_t)cls->rw_ext_bytes,
		"own_method_count", count_methods(records, counts),
		"methods", realized ? walk.methods : json_null(),
		"cache", describe_cache(&walk, records));
	/* clang-format on */
	json_decref(walk.methods);
	json_decref(walk.winners);
	return side;
}

static json_int_t count_of(const json_t *counts,
			   const struct kobjc_category_record *category)
{
	return json_integer_value(
		json_object_getn(counts, (const char *)&category->category,
				 sizeof(category->category)));
}

/* The tree has them oldest first, and the newest is searched first. */
static json_t *describe_categories(const struct tree *tree, uint64_t cls,
				   json_t *const counts[2])
{
	const struct kobjc_category_record *category = NULL;
	json_t *categories = json_array();

	while ((category = next_of_kind(&tree->records, category,
					KOBJC_RECORD_CATEGORY))) {
		if (category->cls != cls)
			continue;
		/* clang-format off */
		json_array_insert_new(categories, 0, json_pack("{so so sI sI}",
			"name", text_value(record_text(category)),
			"image", image_path(tree, category->image),
			"instance_method_count", count_of(counts[0], category),
			"class_method_count", count_of(counts[1], category)));
		/* clang-format on */
	}
	return categories;
}

/* The three members are null if the class is of neither ABI, or is unreadable. */
static void add_declared(json_t *cls, pid_t pid, const struct records sides[2])
{
	struct declared found = { json_array(), json_array(), json_array() };
	bool known = read_apple_class(pid, sides, &found) ||
		     read_gnu_class(pid, sides, &found);

	json_object_set(cls, "ivars", known ? found.ivars : json_null());
	json_object_set(cls, "properties",
			known ? found.properties : json_null());
	json_object_set(cls, "protocols",
			known ? found.protocols : json_null());
	json_decref(found.ivars);
	json_decref(found.properties);
	json_decref(found.protocols);
}

json_t *describe_class(struct inquiry *inquiry, const struct node *node)
{
	static const char *const keys[] = { "class", "metaclass" };
	const uint64_t sides[] = { node->record->cls, node->record->peer };
	json_t *const counts[] = { json_object(), json_object() };
	const struct tree *tree = &inquiry->tree;
	json_t *cls = describe_node(tree, node);
	struct records records[2];

	json_object_set_new(cls, "instance_size",
			    json_integer(node->record->instance_size));
	for (int i = 0; i < 2; i++) {
		if (!read_records(tree->runtime, sides[i], &records[i]))
			fail(0, "class %s has just been removed",
			     text_at(cls, "name"));
		json_object_set_new(cls, keys[i],
				    describe_side(inquiry, &records[i],
						  counts[i]));
	}
	add_declared(cls, inquiry->symbols.pid, records);
	free(records[0].bytes);
	free(records[1].bytes);

	json_object_set_new(cls, "categories",
			    describe_categories(tree, sides[0], counts));
	json_decref(counts[0]);
	json_decref(counts[1]);
	return cls;
}
