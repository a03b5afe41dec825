// SPDX-License-Identifier: MIT
/* kobjc caches */

#include <stdlib.h>

#include "inspect.h"
#include "target/process.h"
#include "target/tree.h"

/* One cache, or all of them together. */
struct tally {
	json_int_t buckets;
	/* For each entry, how many buckets a send tries. */
	json_t *probes;
};

static int by_value(const void *a, const void *b)
{
	json_t *const *first = a, *const *second = b;

	return (int)(json_integer_value(*first) - json_integer_value(*second));
}

/* The least that @percent of the sorted @values do not exceed, or zero. */
static json_int_t percentile(const json_t *values, size_t percent)
{
	size_t rank = (json_array_size(values) * percent + 99) / 100;

	return rank ? json_integer_value(json_array_get(values, rank - 1)) : 0;
}

/* Frees @tally. */
static json_t *describe_tally(struct tally *tally)
{
	size_t used = json_array_size(tally->probes), i;
	json_t *probes, *description;
	json_int_t sum = 0, first = 0;

	sort_array(tally->probes, by_value);
	json_array_foreach(tally->probes, i, probes) {
		sum += json_integer_value(probes);
		first += json_integer_value(probes) == 1;
	}

	/* clang-format off */
	description = json_pack("{sI sI sI sf sI sI}",
		"buckets", tally->buckets,
		"used", (json_int_t)used,
		"in_first_bucket", first,
		"mean_probes", used ? (double)sum / (double)used : 0.0,
		"p99_probes", percentile(tally->probes, 99),
		"longest_probes", percentile(tally->probes, 100));
	/* clang-format on */
	json_decref(tally->probes);
	return description;
}

static json_t *describe_cache(const struct records *records, struct tally *all)
{
	const struct kobjc_class_record *cls = next_record(records, NULL);
	struct tally tally = { cls->buckets, json_array() };
	const struct kobjc_bucket_record *bucket = NULL;
	json_t *cache;

	while ((bucket = next_of_kind(records, bucket, KOBJC_RECORD_BUCKET)))
		json_array_append_new(tally.probes,
				      json_integer(bucket->probes));
	all->buckets += tally.buckets;
	json_array_extend(all->probes, tally.probes);

	cache = describe_tally(&tally);
	json_object_set_new(cache, "class", text_value(record_text(cls)));
	json_object_set_new(cache, "meta",
			    json_boolean(cls->flags & KOBJC_CLASS_META));
	return cache;
}

/* Adds the cache of the class at @address, if that is still there and has one. */
static void add_cache(const struct tree *tree, uint64_t address, json_t *caches,
		      struct tally *all)
{
	const struct kobjc_class_record *cls;
	struct records records;

	if (!read_records(tree->runtime, address, &records))
		return;
	cls = next_record(&records, NULL);
	if (cls->buckets)
		json_array_append_new(caches, describe_cache(&records, all));
	free(records.bytes);
}

static void print_figures(const json_t *cache)
{
	printf("%8lld %8lld %8lld %6.2f %4lld %7lld  ",
	       number_at(cache, "buckets"), number_at(cache, "used"),
	       number_at(cache, "in_first_bucket"),
	       json_real_value(json_object_get(cache, "mean_probes")),
	       number_at(cache, "p99_probes"),
	       number_at(cache, "longest_probes"));
}

static void print_caches(const json_t *document)
{
	json_t *caches = json_object_get(document, "caches"), *cache;
	size_t i;

	puts(" BUCKETS     USED    FIRST   MEAN  99% LONGEST  CACHE");
	json_array_foreach(caches, i, cache) {
		print_figures(cache);
		printf("%c%s\n", flag_at(cache, "meta") ? '+' : '-',
		       text_at(cache, "class"));
	}
	print_figures(json_object_get(document, "total"));
	printf("all %zu\n", json_array_size(caches));
}

int run_caches(const struct options *options)
{
	pid_t pid = parse_process(options->operands[0]);
	json_t *caches = json_array(), *document;
	struct tally all = { 0, json_array() };
	struct tree tree;

	read_tree(pid, &tree);
	for (size_t i = 0; i < tree.count; i++) {
		const struct kobjc_class_record *cls = tree.order[i]->record;

		if (!(cls->flags & KOBJC_CLASS_REALIZED))
			continue;
		add_cache(&tree, cls->cls, caches, &all);
		if (!(cls->flags & KOBJC_CLASS_DUPLICATE))
			add_cache(&tree, cls->peer, caches, &all);
	}
	free_tree(&tree);

	document = json_pack("{si si so so}", "version", DOCUMENT_VERSION,
			     "pid", pid, "caches", caches, "total",
			     describe_tally(&all));
	if (options->json)
		print_json(stdout, document);
	else
		print_caches(document);
	json_decref(document);
	close_output(stdout, "standard output");
	return EXIT_SUCCESS;
}
