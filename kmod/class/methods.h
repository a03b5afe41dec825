/* SPDX-License-Identifier: GPL-2.0-only */
/* Method lists, and the search for a method, which a reader may make too. */
#ifndef KOBJC_METHODS_H
#define KOBJC_METHODS_H

#include <linux/rbtree.h>
#include <linux/types.h>
#include <uapi/linux/kobjc.h>

#include "base/limits.h"
#include "base/selector.h"

struct kobjc_class;
struct kobjc_extension;
struct kobjc_reader;
struct kobjc_runtime;

/**
 * struct kobjc_method_entry - A method
 * @imp: Its current implementation.
 * @sel: Its selector.
 * @index: Its place in the process's array.
 * @changed: The KOBJC_METHOD_* flag of the last request to give it an IMP, or
 *           zero.
 */
struct kobjc_method_entry {
	u64 imp;
	u32 sel;
	u16 index;
	u16 changed;
};

static_assert(KOBJC_MAX_METHODS - 1 <= U16_MAX);

/**
 * struct kobjc_methods - A method list that has been read
 * @node: In the runtime's method_lists.
 * @cls: The class or metaclass that it belongs to.
 * @address: Of the process's array.
 * @count: Never zero.
 * @entries: By selector, then by index. After them, where a search does not
 *           meet them, come the IMPs that the methods began with, by index.
 */
struct kobjc_methods {
	struct rb_node node;
	struct kobjc_class *cls;
	u64 address;
	u32 count;
	struct kobjc_method_entry entries[];
};

/**
 * struct kobjc_lists - What one source gives to one class or metaclass
 * @protocols: Opaque.
 * @properties: Opaque.
 * @method_array: Where the methods are in the process.
 * @method_count: How many there are.
 * @filter: A bit for each selector of @methods, so that most searches of a short
 *          list end here. Set before a reader can reach these lists.
 * @methods: NULL until they are read, or if there are none.
 */
struct kobjc_lists {
	u64 protocols;
	u64 properties;
	u64 method_array;
	u32 method_count;
	u32 filter;
	struct kobjc_methods *methods;
};

/**
 * struct kobjc_method_ref - The result of a search
 * @list: The method's list.
 * @entry: The method, or NULL if there is none.
 */
struct kobjc_method_ref {
	struct kobjc_methods *list;
	struct kobjc_method_entry *entry;
};

static inline u64 kobjc_method_address(struct kobjc_method_ref method)
{
	return method.list->address +
	       method.entry->index * sizeof(struct kobjc_method);
}

static inline size_t kobjc_methods_size(u32 count)
{
	return sizeof(struct kobjc_methods) +
	       count * (sizeof(struct kobjc_method_entry) + sizeof(u64));
}

static inline u64 *kobjc_first_imps(struct kobjc_methods *methods)
{
	return (u64 *)&methods->entries[methods->count];
}

static inline u32 kobjc_filter_bit(u32 sel)
{
	return BIT(sel / KOBJC_CELL_SIZE % BITS_PER_TYPE(u32));
}

/*
 * Finds the first method for @sel: a duplicated class lists hidden ones too,
 * after the winner, so bsearch() would not do. Inline for the sake of a fill.
 */
static inline struct kobjc_method_ref
kobjc_lists_search(const struct kobjc_lists *lists, u32 sel)
{
	struct kobjc_methods *methods = READ_ONCE(lists->methods);
	u32 low = 0, high;

	if (!methods || !(lists->filter & kobjc_filter_bit(sel)))
		return (struct kobjc_method_ref){};

	high = methods->count - 1;
	while (low < high) {
		u32 middle = (low + high) / 2;

		if (methods->entries[middle].sel < sel)
			low = middle + 1;
		else
			high = middle;
	}
	if (methods->entries[low].sel != sel)
		return (struct kobjc_method_ref){};
	return (struct kobjc_method_ref){ methods, &methods->entries[low] };
}

int kobjc_lists_init(struct kobjc_runtime *rt, struct kobjc_lists *lists,
		     const struct kobjc_lists_desc *desc);
int kobjc_lists_read(struct kobjc_runtime *rt, struct kobjc_lists *lists,
		     struct kobjc_class *cls);
int kobjc_lists_set_method(struct kobjc_runtime *rt, struct kobjc_lists *lists,
			   struct kobjc_class *cls, u32 sel, u64 imp);
int kobjc_lists_clone(struct kobjc_runtime *to, struct kobjc_lists *copy,
		      struct kobjc_class *cls, const struct kobjc_lists *lists);
void kobjc_lists_forget(struct kobjc_runtime *rt, struct kobjc_lists *lists);

void kobjc_search_add(struct kobjc_extension *extension);
void kobjc_search_remove(struct kobjc_extension *extension);

struct kobjc_method_ref kobjc_search_class(struct kobjc_class *cls, u32 sel,
					   struct kobjc_reader *reader);
struct kobjc_method_ref kobjc_search_chain(struct kobjc_class *cls, u32 sel,
					   struct kobjc_reader *reader);
bool kobjc_search_imp(struct kobjc_runtime *rt, struct kobjc_class *cls,
		      u32 sel, struct kobjc_reader *reader,
		      struct kobjc_method_ref *method, u64 *imp);
struct kobjc_method_ref kobjc_method_find(struct kobjc_runtime *rt,
					  u64 address);

#endif /* KOBJC_METHODS_H */
