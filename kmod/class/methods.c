// SPDX-License-Identifier: GPL-2.0-only
/* Method lists, and the search for a method. */

#include <linux/rculist.h>
#include <linux/sort.h>

#include "base/reader.h"
#include "class.h"
#include "methods.h"

#define to_methods(rb) rb_entry(rb, struct kobjc_methods, node)

static u64 end_of(const struct kobjc_methods *methods)
{
	return methods->address + methods->count * sizeof(struct kobjc_method);
}

/* Lists that overlap compare equal. */
static int compare_lists(struct rb_node *a, const struct rb_node *b)
{
	if (end_of(to_methods(a)) <= to_methods(b)->address)
		return -1;
	return to_methods(a)->address >= end_of(to_methods(b));
}

static int compare_address(const void *address, const struct rb_node *node)
{
	if (*(const u64 *)address < to_methods(node)->address)
		return -1;
	return *(const u64 *)address >= end_of(to_methods(node));
}

/* Selectors are below 2^31, so the differences cannot overflow. */
static int compare_entries(const void *a, const void *b)
{
	const struct kobjc_method_entry *first = a, *second = b;

	return (int)first->sel - (int)second->sel ?:
		       (int)first->index - (int)second->index;
}

int kobjc_lists_init(struct kobjc_runtime *rt, struct kobjc_lists *lists,
		     const struct kobjc_lists_desc *desc)
{
	u64 size = (u64)desc->method_count * sizeof(struct kobjc_method);

	if (desc->method_count > KOBJC_MAX_METHODS)
		return KOBJC_EXCEEDED(rt, METHODS);
	if (desc->reserved || desc->methods > U64_MAX - size ||
	    (size && !desc->methods))
		return kobjc_refuse(rt, -EINVAL, desc->methods);

	*lists = (struct kobjc_lists){
		.protocols = desc->protocols,
		.properties = desc->properties,
		.method_array = desc->methods,
		.method_count = desc->method_count,
	};
	return 0;
}

/* Gives @methods, whose entries are in order, to @lists; or else frees it. */
static int install(struct kobjc_runtime *rt, struct kobjc_lists *lists,
		   struct kobjc_class *cls, struct kobjc_methods *methods)
{
	u32 i;

	methods->cls = cls;
	methods->address = lists->method_array;

	if (rb_find_add(&methods->node, &rt->method_lists, compare_lists)) {
		kobjc_free(rt, methods, kobjc_methods_size(methods->count));
		return kobjc_refuse(rt, -EEXIST, lists->method_array);
	}
	for (i = 0; i < methods->count; i++)
		lists->filter |= kobjc_filter_bit(methods->entries[i].sel);
	/* Pairs with the READ_ONCE() in a reader's search. */
	smp_store_release(&lists->methods, methods);
	return 0;
}

static int read_entry(struct kobjc_runtime *rt, u64 array, u32 index,
		      struct kobjc_method_entry *entry)
{
	struct kobjc_method method;
	int err;

	err = kobjc_read(rt, &method, array, index, sizeof(method));
	if (err)
		return err;

	entry->imp = method.imp;
	entry->index = index;
	return kobjc_selector_read(rt, method.name, &entry->sel);
}

/* Reads the methods from the process, unless that has been done. */
int kobjc_lists_read(struct kobjc_runtime *rt, struct kobjc_lists *lists,
		     struct kobjc_class *cls)
{
	u32 count = lists->method_count;
	struct kobjc_methods *methods;
	bool sorted = true;
	u32 i;

	if (lists->methods || !count)
		return 0;

	methods = kobjc_alloc(rt, kobjc_methods_size(count));
	if (IS_ERR(methods))
		return PTR_ERR(methods);

	methods->count = count;
	for (i = 0; i < count; i++) {
		int err = read_entry(rt, lists->method_array, i,
				     &methods->entries[i]);

		if (err) {
			kobjc_free(rt, methods, kobjc_methods_size(count));
			return err;
		}
		kobjc_first_imps(methods)[i] = methods->entries[i].imp;
		if (i && methods->entries[i - 1].sel > methods->entries[i].sel)
			sorted = false;
	}
	/* Selectors that are new tend to come in order. */
	if (!sorted)
		sort(methods->entries, count, sizeof(methods->entries[0]),
		     compare_entries, NULL);
	return install(rt, lists, cls, methods);
}

/* Stands in for kobjc_lists_read() where @lists has a single method. */
int kobjc_lists_set_method(struct kobjc_runtime *rt, struct kobjc_lists *lists,
			   struct kobjc_class *cls, u32 sel, u64 imp)
{
	struct kobjc_methods *methods;

	methods = kobjc_alloc(rt, kobjc_methods_size(1));
	if (IS_ERR(methods))
		return PTR_ERR(methods);

	methods->count = 1;
	methods->entries[0].imp = imp;
	methods->entries[0].sel = sel;
	kobjc_first_imps(methods)[0] = imp;
	return install(rt, lists, cls, methods);
}

int kobjc_lists_clone(struct kobjc_runtime *to, struct kobjc_lists *copy,
		      struct kobjc_class *cls, const struct kobjc_lists *lists)
{
	struct kobjc_methods *methods;

	*copy = *lists;
	copy->methods = NULL;
	if (!lists->methods)
		return 0;

	methods = kobjc_memdup(to, lists->methods,
			       kobjc_methods_size(lists->method_count));
	if (IS_ERR(methods))
		return PTR_ERR(methods);
	return install(to, copy, cls, methods);
}

/* Makes the methods unread again. */
void kobjc_lists_forget(struct kobjc_runtime *rt, struct kobjc_lists *lists)
{
	struct kobjc_methods *methods = lists->methods;

	if (!methods)
		return;
	rb_erase(&methods->node, &rt->method_lists);
	kobjc_free(rt, methods, kobjc_methods_size(methods->count));
	WRITE_ONCE(lists->methods, NULL);
}

#define to_addition(rb) rb_entry(rb, struct kobjc_extension, by_selector)

/* Lets searches find the methods of an extension that is in its rw_ext. */
void kobjc_search_add(struct kobjc_extension *extension)
{
	struct kobjc_class_rw_ext *ext = extension->cls->rw->ext;
	struct kobjc_methods *methods = extension->lists.methods;
	struct rb_node **link = &ext->added_methods.rb_node, *parent = NULL,
		       *node;

	if (extension->category) {
		hlist_add_head_rcu(&extension->searched, &ext->categories);
		return;
	}
	if (!methods)
		return;

	while (*link) {
		parent = *link;
		if (methods->entries[0].sel <
		    to_addition(parent)->lists.methods->entries[0].sel)
			link = &parent->rb_left;
		else
			link = &parent->rb_right;
	}
	rb_link_node(&extension->by_selector, parent, &node);
	/* As rb_link_node_rcu(), which sparse refuses. See search_added(). */
	smp_store_release(link, node);
	rb_insert_color(&extension->by_selector, &ext->added_methods);
}

/* Undoes that, if it was done. */
void kobjc_search_remove(struct kobjc_extension *extension)
{
	if (extension->category)
		hlist_del_init_rcu(&extension->searched);
	else if (extension->lists.methods)
		rb_erase(&extension->by_selector,
			 &extension->cls->rw->ext->added_methods);
}

/* lib/rbtree.c keeps a descent safe during a change, though it may miss. */
static struct kobjc_method_ref search_added(struct kobjc_class_rw_ext *ext,
					    u32 sel,
					    struct kobjc_reader *reader)
{
	struct rb_node *node = READ_ONCE(ext->added_methods.rb_node);

	while (node && kobjc_reader_step(reader)) {
		struct kobjc_methods *methods =
			READ_ONCE(to_addition(node)->lists.methods);

		if (!methods)
			break;
		if (sel == methods->entries[0].sel)
			return (struct kobjc_method_ref){ methods,
							  methods->entries };
		node = sel < methods->entries[0].sel ?
			       READ_ONCE(node->rb_left) :
			       READ_ONCE(node->rb_right);
	}
	return (struct kobjc_method_ref){};
}

static struct kobjc_method_ref search_ext(struct kobjc_class_rw_ext *ext,
					  u32 sel, struct kobjc_reader *reader)
{
	struct kobjc_extension *extension;

	hlist_for_each_entry_rcu(extension, &ext->categories, searched,
				 !reader) {
		struct kobjc_method_ref method =
			kobjc_lists_search(&extension->lists, sel);

		if (method.entry || !kobjc_reader_step(reader))
			return method;
	}
	return search_added(ext, sel, reader);
}

/* Searches the methods of a realized class, without its ancestors. */
struct kobjc_method_ref kobjc_search_class(struct kobjc_class *cls, u32 sel,
					   struct kobjc_reader *reader)
{
	struct kobjc_class_rw *rw = READ_ONCE(cls->rw);
	struct kobjc_class_rw_ext *ext = rw ? READ_ONCE(rw->ext) : NULL;
	struct kobjc_method_ref method = {};

	if (ext)
		method = search_ext(ext, sel, reader);
	return method.entry ? method : kobjc_lists_search(&cls->ro.lists, sel);
}

/* Never consults a cache: one class's failure says nothing about another. */
struct kobjc_method_ref kobjc_search_chain(struct kobjc_class *cls, u32 sel,
					   struct kobjc_reader *reader)
{
	struct kobjc_method_ref method = {};

	for (; cls && !method.entry && kobjc_reader_step(reader);
	     cls = kobjc_class_read_super(cls))
		method = kobjc_search_class(cls, sel, reader);
	return method;
}

/*
 * What a message would run: as kobjc_search_chain(), except that a root class
 * without a +initialize has one that does nothing, and has no @method.
 */
bool kobjc_search_imp(struct kobjc_runtime *rt, struct kobjc_class *cls,
		      u32 sel, struct kobjc_reader *reader,
		      struct kobjc_method_ref *method, u64 *imp)
{
	*method = kobjc_search_chain(cls, sel, reader);

	if (sel == rt->selectors.initialize && kobjc_class_is_meta(cls) &&
	    !(method->entry && kobjc_class_is_meta(method->list->cls))) {
		*method = (struct kobjc_method_ref){};
		*imp = rt->nop_imp;
		return true;
	}

	if (method->entry)
		*imp = READ_ONCE(method->entry->imp);
	return method->entry;
}

/* Finds a method by its address in the process. */
struct kobjc_method_ref kobjc_method_find(struct kobjc_runtime *rt, u64 address)
{
	struct kobjc_method_ref method;
	struct rb_node *node;
	u32 i;

	lockdep_assert(kobjc_is_readable(rt));

	node = rb_find(&address, &rt->method_lists, compare_address);
	if (!node)
		return (struct kobjc_method_ref){};

	method.list = to_methods(node);
	for (i = 0; i < method.list->count; i++) {
		method.entry = &method.list->entries[i];
		if (kobjc_method_address(method) == address)
			return method;
	}
	return (struct kobjc_method_ref){};
}
