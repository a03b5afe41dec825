// SPDX-License-Identifier: MIT
/* Open addressing with linear probing. */

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>

#include "core/base/report.h"
#include "names.h"

#define FIRST_CAPACITY 64

struct kobjc_name_array {
	size_t mask;
	/* A reader may still be in it, so it is kept. */
	struct kobjc_name_array *outgrown;
	struct kobjc_name entries[];
};

/* FNV-1a, with the well mixed half brought down. */
static size_t hash(const char *text)
{
	uint64_t value = 0xcbf29ce484222325;

	for (; *text; text++)
		value = (value ^ (unsigned char)*text) * 0x100000001b3;
	return value ^ value >> 32;
}

/* The entry that has @text, or else the free one where it belongs. */
static struct kobjc_name *probe(struct kobjc_name_array *array,
				const char *text, const char **found)
{
	for (size_t at = hash(text);; at++) {
		struct kobjc_name *entry = &array->entries[at & array->mask];

		*found = __atomic_load_n(&entry->text, __ATOMIC_ACQUIRE);
		kobjc_happens_after(KOBJC_NAMES);
		if (!*found || *found == text || !strcmp(*found, text))
			return entry;
	}
}

void *kobjc_names_get(const struct kobjc_names *names, const char *text)
{
	struct kobjc_name_array *array =
		__atomic_load_n(&names->array, __ATOMIC_ACQUIRE);
	struct kobjc_name *entry;
	const char *found;
	void *value;

	if (!array)
		return NULL;
	entry = probe(array, text, &found);
	value = found ? __atomic_load_n(&entry->value, __ATOMIC_ACQUIRE) : NULL;
	kobjc_happens_after(KOBJC_NAMES);
	return value;
}

static void grow(struct kobjc_names *names)
{
	struct kobjc_name_array *old = names->array, *new;
	size_t capacity = old ? 2 * (old->mask + 1) : FIRST_CAPACITY;
	const char *found;

	new = kobjc_must(
		calloc(1, sizeof(*new) + capacity * sizeof(new->entries[0])));
	new->mask = capacity - 1;
	for (size_t i = 0; old && i <= old->mask; i++)
		if (old->entries[i].text)
			*probe(new, old->entries[i].text, &found) =
				old->entries[i];
	__atomic_store_n(&names->array, new, __ATOMIC_RELEASE);

	if (__libc_single_threaded)
		free(old);
	else
		new->outgrown = old;
}

struct kobjc_name *kobjc_names_enter(struct kobjc_names *names,
				     const char *text)
{
	struct kobjc_name *entry;
	const char *found;

	if (!names->array || names->count > names->array->mask / 4 * 3)
		grow(names);
	entry = probe(names->array, text, &found);
	if (!found) {
		kobjc_happens_before(KOBJC_NAMES);
		__atomic_store_n(&entry->text, text, __ATOMIC_RELEASE);
		names->count++;
	}
	return entry;
}
