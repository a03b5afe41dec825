// SPDX-License-Identifier: MIT
/*
 * Finding the images among the objects that the dynamic loader has loaded.
 *
 * The loader adds objects at the end of its list, and each search goes to the
 * end. So the next can pass over all that comes before any image that is known.
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/dict.h"
#include "core/base/report.h"
#include "discover.h"
#include "object.h"

struct candidate {
	struct kobjc_object object;
	bool visited;
};

struct search {
	kobjc_image_fn *start;
	struct kobjc_image *starting;
	const struct link_map *starting_object;
	/* A known image's object, until the walk has passed it. */
	const struct link_map *known_object;
	struct candidate *candidates;
	size_t candidate_count;
	/* From what a DT_NEEDED may say, to a candidate. */
	struct kobjc_dict names;
	struct kobjc_loaded_image *found;
	size_t found_count;
};

static bool describes(const struct dl_phdr_info *info,
		      const struct link_map *object)
{
	return info->dlpi_name == object->l_name &&
	       info->dlpi_addr == object->l_addr;
}

static int add_candidate(struct dl_phdr_info *info, size_t size, void *data)
{
	struct search *search = data;
	struct kobjc_object object;

	(void)size;
	if (search->known_object && !describes(info, search->starting_object)) {
		if (describes(info, search->known_object))
			search->known_object = NULL;
		return 0;
	}

	/*
	 * Another thread's dlopen() comes last in the walk, and may become
	 * readable at any moment, so stop rather than take half of it.
	 */
	if (!kobjc_object_read(&object, info))
		return 1;

	search->candidates = kobjc_must(
		reallocarray(search->candidates, search->candidate_count + 1,
			     sizeof(*search->candidates)));
	search->candidates[search->candidate_count++] =
		(struct candidate){ .object = object };
	return 0;
}

/* The first to have a name keeps it, as in the dynamic loader. */
static void add_name(struct search *search, const char *name,
		     struct candidate *candidate)
{
	if (name && !kobjc_dict_get(&search->names, name))
		kobjc_dict_set(&search->names, name, candidate);
}

static void index_names(struct search *search)
{
	for (size_t i = 0; i < search->candidate_count; i++) {
		struct candidate *candidate = &search->candidates[i];
		const char *path = candidate->object.link_map->l_name;

		add_name(search, candidate->object.soname, candidate);
		add_name(search, path, candidate);
		add_name(search, basename(path), candidate);
	}
}

static void collect_image(struct search *search,
			  const struct kobjc_object *object)
{
	struct kobjc_image *image =
		object->link_map == search->starting_object ?
			search->starting :
			kobjc_object_image(object, search->start);

	if (!image || image->state != KOBJC_IMAGE_NEW)
		return;
	kobjc_object_check_format(object);
	search->found[search->found_count++] = (struct kobjc_loaded_image){
		.image = image,
		.header = object->header,
		.path = kobjc_object_path(object),
		.object = object->link_map,
	};
}

/* Neither the loader's order nor its reverse puts dependencies first. */
static void visit(struct search *search, struct candidate *candidate)
{
	const struct kobjc_object *object = &candidate->object;

	if (candidate->visited)
		return;
	candidate->visited = true;

	for (const Elf64_Dyn *entry = object->link_map->l_ld;
	     entry && entry->d_tag; entry++) {
		struct candidate *needed = NULL;

		if (entry->d_tag == DT_NEEDED)
			needed = kobjc_dict_get(&search->names,
						object->strings +
							entry->d_un.d_val);
		if (needed)
			visit(search, needed);
	}
	collect_image(search, object);
}

/*
 * Runs inside a walk, whose recursive lock keeps every object loaded. To wait here
 * for the image lock, which a fork holds, would leave the child without the walk's.
 */
static int run_search(struct dl_phdr_info *info, size_t size, void *data)
{
	const struct kobjc_loaded_image *known;
	struct search *search = data;

	(void)info;
	(void)size;
	if (!kobjc_try_lock_images())
		return 1;
	known = kobjc_newest_image();
	search->known_object = known ? known->object : NULL;
	dl_iterate_phdr(add_candidate, search);
	index_names(search);

	search->found = kobjc_must(
		calloc(search->candidate_count + 1, sizeof(*search->found)));
	for (size_t i = 0; i < search->candidate_count; i++)
		visit(search, &search->candidates[i]);
	return 1;
}

struct kobjc_loaded_image *kobjc_discover_images(kobjc_image_fn *start,
						 struct kobjc_image *starting,
						 size_t *count)
{
	struct search search = {
		.start = start,
		.names.flags = KOBJC_DICT_TEXT,
		.starting = starting,
		.starting_object = kobjc_object_at(starting),
	};

	while (dl_iterate_phdr(run_search, &search) && !search.found) {
		kobjc_lock_images();
		kobjc_unlock_images();
	}
	kobjc_dict_drain(&search.names, NULL);
	free(search.candidates);
	*count = search.found_count;
	return search.found;
}
