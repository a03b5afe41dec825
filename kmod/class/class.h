/* SPDX-License-Identifier: GPL-2.0-only */
/* Class records, the two tables that hold them, and the tree that they form. */
#ifndef KOBJC_CLASS_H
#define KOBJC_CLASS_H

#include <linux/list.h>
#include <linux/rhashtable-types.h>
#include <uapi/linux/kobjc.h>

#include "base/runtime.h"
#include "methods.h"

#define KOBJC_CLASS_INHERITED_FLAGS                            \
	(KOBJC_CLASS_HAS_CXX_CTOR | KOBJC_CLASS_HAS_CXX_DTOR | \
	 KOBJC_CLASS_FORBIDS_ASSOCIATIONS)
#define KOBJC_CLASS_DESCRIBED_FLAGS \
	(KOBJC_CLASS_ROOT | KOBJC_CLASS_INHERITED_FLAGS)

/**
 * enum kobjc_init_state - How far +initialize has come
 * @KOBJC_INIT_UNSTARTED: Nobody has been told to call it.
 * @KOBJC_INIT_RUNNING: One thread has, and has not reported back.
 * @KOBJC_INIT_RETURNED: It is over, but an ancestor's may not be.
 * @KOBJC_INIT_DONE: It and all its ancestors' are over. This is final.
 * @KOBJC_INIT_STRANDED: It was running on a thread that a fork left behind.
 */
enum kobjc_init_state {
	KOBJC_INIT_UNSTARTED,
	KOBJC_INIT_RUNNING,
	KOBJC_INIT_RETURNED,
	KOBJC_INIT_DONE,
	KOBJC_INIT_STRANDED,
};

/**
 * struct kobjc_class_ro - A class as the process described it
 * @superclass: Its address. A metaclass follows its class, and has zero here.
 * @ivars: Address of the process's array.
 * @ivar_count: Its length.
 * @instance_start: Before any slide.
 * @instance_size: Before any slide.
 * @lists: The class's own, searched after all extensions.
 */
struct kobjc_class_ro {
	u64 superclass;
	u64 ivars;
	u32 ivar_count;
	u32 instance_start;
	u32 instance_size;
	struct kobjc_lists lists;
};

/**
 * struct kobjc_extension - Half a category, or something added at run time
 * @node: In its class's unattached list, or once attached in its rw_ext.
 * @cls: The class or metaclass; NULL once that is gone.
 * @category: The category that holds this; NULL if the class owns it.
 * @lists: What it gives.
 * @searched: Of a category that is attached: in the rw_ext's categories.
 * @by_selector: Of an added method: in the rw_ext's added_methods.
 */
struct kobjc_extension {
	struct list_head node;
	struct kobjc_class *cls;
	struct kobjc_category *category;
	struct kobjc_lists lists;
	union {
		struct hlist_node searched;
		struct rb_node by_selector;
	};
};

/**
 * struct kobjc_class_rw_ext - Exists only for a class that has been changed
 * @extensions: Newest first, which is the order of search.
 * @categories: Those that belong to a category, in the same order.
 * @added_methods: Those that are a method added at run time. Since a method is
 *                 added only if the class has none for its selector, these are
 *                 searched after all categories, and are all different.
 * @additions: How many of them belong to no category.
 * @version: The program's.
 * @kept: It has been asked for in its own right, and stays even when empty.
 */
struct kobjc_class_rw_ext {
	struct list_head extensions;
	struct hlist_head categories;
	struct rb_root added_methods;
	u32 additions;
	s32 version;
	bool kept;
};

/**
 * struct kobjc_class_rw - Exists only for a realized class
 * @cls: The class.
 * @super: NULL for a root class, or once the superclass has been unmapped.
 * @subclasses: The first subclass. Realized ones only, newest first.
 * @sibling: The next subclass of @super.
 * @ext: Or NULL.
 * @slides: In a class: ivar offsets that have yet to be acknowledged, or NULL.
 * @initializer: In a metaclass: the thread, while KOBJC_INIT_RUNNING.
 * @instance_start: After sliding.
 * @instance_size: After sliding.
 */
struct kobjc_class_rw {
	struct kobjc_class *cls;
	struct kobjc_class *super;
	struct hlist_head subclasses;
	struct hlist_node sibling;
	struct kobjc_class_rw_ext *ext;
	union {
		struct kobjc_slides *slides;
		struct pid *initializer;
	};
	u32 instance_start;
	u32 instance_size;
};

/**
 * struct kobjc_class - A class or a metaclass
 * @by_address: In the runtime's allocated_classes.
 * @address: Constant.
 * @cache: Or NULL. Replaced under the lock, read under RCU.
 * @by_name: In the runtime's class_names, if @named.
 * @name: Constant. A metaclass borrows its class's.
 * @node: In the runtime's classes, unless this is a metaclass.
 * @peer: A class's metaclass, a metaclass's class. Constant.
 * @image: The first image that listed it; NULL if it was made at run time.
 * @ro: See there.
 * @rw: Set while realization is prepared, and for good once that commits.
 * @load: Its +load, while that has yet to be called.
 * @unattached: The categories that wait for realization, oldest first.
 * @rcu: For the grace period after its removal.
 * @flags: KOBJC_CLASS_* flags.
 * @duplicates: In a metaclass: how many other classes share it.
 * @init_state: In a metaclass: an &enum kobjc_init_state.
 * @cycle_noticed: In a metaclass: a cycle through it has had its notice.
 * @named: It holds its name in the class table.
 * @loaded: Its +load has been handed out.
 * @cached: It or a descendant may have an answer cached. A flush passes over
 *          the rest, so that many in one request cost no more than one. Set
 *          under a fill lock, or else used with readers blocked.
 * @has_mapped_subclass: An image has named it as a superclass.
 * @traced: While the runtime has a tracer: that has chosen it or an ancestor.
 *          A reader may use this too.
 *
 * A reader may use the first three fields. If the class has a cache it may also
 * search its methods and its ancestors'. All else needs the lock.
 */
struct kobjc_class {
	struct rhash_head by_address;
	u64 address;
	struct kobjc_cache __rcu *cache;
	struct rhash_head by_name;
	const char *name;
	struct list_head node;
	struct kobjc_class *peer;
	struct kobjc_image *image;
	struct kobjc_class_ro ro;
	struct kobjc_class_rw *rw;
	struct kobjc_load_call *load;
	union {
		struct list_head unattached;
		struct rcu_head rcu;
	};
	u32 flags;
	u32 duplicates;
	u8 init_state;
	bool cycle_noticed;
	bool named;
	bool loaded;
	bool cached;
	bool has_mapped_subclass;
	bool traced;
};

static inline bool kobjc_class_is_meta(const struct kobjc_class *cls)
{
	return cls->flags & KOBJC_CLASS_META;
}

static inline bool kobjc_class_is_realized(const struct kobjc_class *cls)
{
	return cls->flags & KOBJC_CLASS_REALIZED;
}

static inline bool kobjc_class_is_duplicate(const struct kobjc_class *cls)
{
	return cls->flags & KOBJC_CLASS_DUPLICATE;
}

/* The class that @cls is, or is the metaclass of. */
static inline struct kobjc_class *kobjc_class_nonmeta(struct kobjc_class *cls)
{
	return kobjc_class_is_meta(cls) ? cls->peer : cls;
}

/* Steps from a class to a metaclass of its own, and from there to NULL. */
static inline struct kobjc_class *kobjc_next_half(struct kobjc_class *half)
{
	if (half->flags & (KOBJC_CLASS_META | KOBJC_CLASS_DUPLICATE))
		return NULL;
	return half->peer;
}

/* For a reader, to whom a class that is being removed may have no rw. */
static inline struct kobjc_class *
kobjc_class_read_super(const struct kobjc_class *cls)
{
	struct kobjc_class_rw *rw = READ_ONCE(cls->rw);

	return rw ? READ_ONCE(rw->super) : NULL;
}

/* Keeps it true that the ancestors of a class with @cached have it too. */
static inline void kobjc_class_set_cached(struct kobjc_class *cls)
{
	for (; cls && !READ_ONCE(cls->cached); cls = cls->rw->super)
		WRITE_ONCE(cls->cached, true);
}

static inline struct kobjc_class *
kobjc_class_at(const struct hlist_node *sibling)
{
	kobjc_relax();
	return hlist_entry(sibling, struct kobjc_class_rw, sibling)->cls;
}

/* As kobjc_subtree_next(), but passes over the descendants of @cls. */
static inline struct kobjc_class *
kobjc_subtree_skip(const struct kobjc_class *top, const struct kobjc_class *cls)
{
	for (; cls != top; cls = cls->rw->super)
		if (cls->rw->sibling.next)
			return kobjc_class_at(cls->rw->sibling.next);
	return NULL;
}

/*
 * Steps through @top and its realized descendants, parents first, and returns
 * NULL at the end. The descendants of a root class include all its metaclasses.
 * May sleep.
 */
static inline struct kobjc_class *
kobjc_subtree_next(const struct kobjc_class *top, const struct kobjc_class *cls)
{
	if (cls->rw->subclasses.first)
		return kobjc_class_at(cls->rw->subclasses.first);
	return kobjc_subtree_skip(top, cls);
}

int kobjc_class_tables_init(struct kobjc_runtime *rt);
void kobjc_class_tables_destroy(struct kobjc_runtime *rt);

struct kobjc_class *kobjc_class_add_pair(struct kobjc_runtime *rt, u64 address,
					 u64 meta_address, const char *name);
struct kobjc_class *kobjc_class_add_duplicate(struct kobjc_runtime *rt,
					      u64 address,
					      struct kobjc_class *meta,
					      const char *name);
int kobjc_class_take_name(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_class_delete(struct kobjc_runtime *rt, struct kobjc_class *cls);

struct kobjc_class *kobjc_class_find(struct kobjc_runtime *rt, u64 address);
struct kobjc_class *kobjc_class_find_named(struct kobjc_runtime *rt,
					   const char *name);
struct kobjc_class *kobjc_class_super(struct kobjc_runtime *rt,
				      const struct kobjc_class *cls);

int kobjc_class_add_rw(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_class_set_realized(struct kobjc_runtime *rt,
			      struct kobjc_class *cls);
void kobjc_class_link(struct kobjc_class *cls, struct kobjc_class *super);
void kobjc_class_describe(const struct kobjc_class *cls,
			  struct kobjc_class_info *info);

unsigned int kobjc_class_depth(const struct kobjc_class *cls);
struct kobjc_class *kobjc_class_root_meta(struct kobjc_class *meta,
					  struct kobjc_reader *reader);
struct kobjc_lists *kobjc_class_next_lists(struct kobjc_class *cls,
					   struct kobjc_lists *lists);

#endif /* KOBJC_CLASS_H */
