// SPDX-License-Identifier: GPL-2.0-only
/* Class records, the two tables that hold them, and the tree that they form. */

#include <linux/rhashtable.h>
#include <linux/sched.h>
#include <linux/siphash.h>
#include <linux/slab.h>

#include "base/hash.h"
#include "base/reader.h"
#include "class.h"
#include "notice.h"

/*
 * A key is the address of a pointer to the name, in a record or not. Names are
 * long and the process chooses them, so jhash() might collide under any seed.
 */
static u32 hash_name(const void *key, u32 length, u32 seed)
{
	const char *name = *(const char *const *)key;
	const siphash_key_t secret = { { seed } };

	return siphash(name, strlen(name), &secret);
}

static int compare_name(struct rhashtable_compare_arg *arg, const void *record)
{
	const struct kobjc_class *cls = record;

	return strcmp(cls->name, *(const char *const *)arg->key);
}

static const struct rhashtable_params name_params = {
	.head_offset = offsetof(struct kobjc_class, by_name),
	.key_offset = offsetof(struct kobjc_class, name),
	.key_len = sizeof(const char *),
	.hashfn = hash_name,
	.obj_cmpfn = compare_name,
	.automatic_shrinking = true,
};

static const struct rhashtable_params address_params = {
	.head_offset = offsetof(struct kobjc_class, by_address),
	.key_offset = offsetof(struct kobjc_class, address),
	.key_len = sizeof(u64),
	.automatic_shrinking = true,
};

/* Needs the lock, or rcu_read_lock() for as long as the result is used. */
struct kobjc_class *kobjc_class_find(struct kobjc_runtime *rt, u64 address)
{
	return rhashtable_lookup_fast(&rt->allocated_classes, &address,
				      address_params);
}

struct kobjc_class *kobjc_class_find_named(struct kobjc_runtime *rt,
					   const char *name)
{
	lockdep_assert(kobjc_is_readable(rt));
	return rhashtable_lookup_fast(&rt->class_names, &name, name_params);
}

/* The superclass, or NULL, of a class that need not be realized. */
struct kobjc_class *kobjc_class_super(struct kobjc_runtime *rt,
				      const struct kobjc_class *cls)
{
	if (kobjc_class_is_realized(cls))
		return cls->rw->super;
	return kobjc_class_find(rt, cls->ro.superclass);
}

/* Returns a record that is in allocated_classes, or an error. */
static struct kobjc_class *add_record(struct kobjc_runtime *rt, u64 address)
{
	struct kobjc_class *cls;
	int err;

	if (!address)
		return ERR_PTR(-EINVAL);
	if (kobjc_class_find(rt, address))
		return ERR_PTR(kobjc_refuse(rt, -EEXIST, address));

	cls = kobjc_alloc(rt, sizeof(*cls));
	if (IS_ERR(cls))
		return cls;
	cls->address = address;
	INIT_LIST_HEAD(&cls->node);
	INIT_LIST_HEAD(&cls->unattached);

	err = kobjc_hash_insert(&rt->allocated_classes, &cls->by_address,
				address_params);
	if (err) {
		kobjc_free(rt, cls, sizeof(*cls));
		return ERR_PTR(err);
	}
	return cls;
}

static void remove_record(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	rhashtable_remove_fast(&rt->allocated_classes, &cls->by_address,
			       address_params);
	kobjc_uncharge(rt, sizeof(*cls));
	kfree_rcu(cls, rcu);
}

/* Adds the half that is not a metaclass. */
static struct kobjc_class *add_class(struct kobjc_runtime *rt, u64 address,
				     const char *name)
{
	struct kobjc_class *cls;

	if (rt->stats.classes >= KOBJC_MAX_CLASSES)
		return ERR_PTR(KOBJC_EXCEEDED(rt, CLASSES));

	name = kobjc_strdup(rt, name);
	if (IS_ERR(name))
		return ERR_CAST(name);

	cls = add_record(rt, address);
	if (IS_ERR(cls)) {
		kobjc_free_string(rt, name);
		return cls;
	}
	cls->name = name;
	list_add_tail(&cls->node, &rt->classes);
	kobjc_count(&rt->stats.classes, 1);
	return cls;
}

/* Takes a class that owns nothing, and its own metaclass, out of the tables. */
void kobjc_class_delete(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class *meta = kobjc_next_half(cls);
	const char *name = cls->name;

	lockdep_assert_held(&rt->lock);

	list_del(&cls->node);
	kobjc_count(&rt->stats.classes, -1);
	kobjc_count(&rt->stats.realized, -kobjc_class_is_realized(cls));
	kobjc_count(&rt->stats.missing, -!!(cls->flags & KOBJC_CLASS_MISSING));
	kobjc_arena_names_changed(rt);
	if (kobjc_class_is_duplicate(cls))
		cls->peer->duplicates--;
	if (meta)
		remove_record(rt, meta);

	/* A rehash reads a name only under its bucket's lock. */
	if (cls->named)
		rhashtable_remove_fast(&rt->class_names, &cls->by_name,
				       name_params);
	remove_record(rt, cls);
	kobjc_free_string(rt, name);
}

/* Returns an unrealized class that has no entry in the class table yet. */
struct kobjc_class *kobjc_class_add_pair(struct kobjc_runtime *rt, u64 address,
					 u64 meta_address, const char *name)
{
	struct kobjc_class *cls, *meta;

	cls = add_class(rt, address, name);
	if (IS_ERR(cls))
		return cls;

	meta = add_record(rt, meta_address);
	if (IS_ERR(meta)) {
		kobjc_class_delete(rt, cls);
		return meta;
	}
	meta->flags = KOBJC_CLASS_META;
	meta->name = cls->name;
	meta->peer = cls;
	cls->peer = meta;
	return cls;
}

struct kobjc_class *kobjc_class_add_duplicate(struct kobjc_runtime *rt,
					      u64 address,
					      struct kobjc_class *meta,
					      const char *name)
{
	struct kobjc_class *cls = add_class(rt, address, name);

	if (IS_ERR(cls))
		return cls;
	cls->flags = KOBJC_CLASS_DUPLICATE;
	cls->peer = meta;
	meta->duplicates++;
	return cls;
}

/* The first class keeps a name. A later one works all the same, by address. */
int kobjc_class_take_name(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class *holder = kobjc_class_find_named(rt, cls->name);

	if (holder)
		return kobjc_notice_add(rt, KOBJC_NOTICE_DUPLICATE_NAME, cls,
					holder->address, "");

	if (kobjc_hash_insert(&rt->class_names, &cls->by_name, name_params))
		return -ENOMEM;
	cls->named = true;
	kobjc_arena_names_changed(rt);
	return 0;
}

int kobjc_class_add_rw(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw *rw = kobjc_alloc(rt, sizeof(*rw));

	if (IS_ERR(rw))
		return PTR_ERR(rw);
	rw->cls = cls;
	cls->rw = rw;
	return 0;
}

void kobjc_class_set_realized(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	cls->flags |= KOBJC_CLASS_REALIZED;
	if (!kobjc_class_is_meta(cls))
		kobjc_count(&rt->stats.realized, 1);
}

/*
 * Makes @cls the newest subclass of @super, which may be NULL. If it has cached
 * anything, the caller flushes its tree.
 */
void kobjc_class_link(struct kobjc_class *cls, struct kobjc_class *super)
{
	hlist_del_init(&cls->rw->sibling);
	WRITE_ONCE(cls->rw->super, super);
	if (super)
		hlist_add_head(&cls->rw->sibling, &super->rw->subclasses);
}

int kobjc_class_tables_init(struct kobjc_runtime *rt)
{
	int err;

	INIT_LIST_HEAD(&rt->classes);

	err = rhashtable_init(&rt->class_names, &name_params);
	if (err)
		return err;
	err = rhashtable_init(&rt->allocated_classes, &address_params);
	if (err)
		rhashtable_destroy(&rt->class_names);
	return err;
}

/* Leaves the records to the caller, who finds them in the list of classes. */
void kobjc_class_tables_destroy(struct kobjc_runtime *rt)
{
	rhashtable_destroy(&rt->class_names);
	rhashtable_destroy(&rt->allocated_classes);
}

void kobjc_class_describe(const struct kobjc_class *cls,
			  struct kobjc_class_info *info)
{
	info->cls = cls->address;
	info->flags = cls->flags;
	info->instance_size = cls->rw->instance_size;
}

/* Levels from @cls to its root class or root metaclass, counting both ends. */
unsigned int kobjc_class_depth(const struct kobjc_class *cls)
{
	bool meta = kobjc_class_is_meta(cls);
	unsigned int depth = 0;

	for (; cls && kobjc_class_is_meta(cls) == meta; cls = cls->rw->super)
		depth++;
	return depth;
}

/* The isa of @meta. */
struct kobjc_class *kobjc_class_root_meta(struct kobjc_class *meta,
					  struct kobjc_reader *reader)
{
	struct kobjc_class *super;

	while ((super = kobjc_class_read_super(meta)) &&
	       kobjc_class_is_meta(super) && kobjc_reader_step(reader))
		meta = super;
	return meta;
}

/*
 * Steps through a realized class's lists in the order of search, from NULL.
 * May sleep.
 */
struct kobjc_lists *kobjc_class_next_lists(struct kobjc_class *cls,
					   struct kobjc_lists *lists)
{
	struct kobjc_class_rw_ext *ext = cls->rw->ext;
	struct list_head *next;

	if (lists == &cls->ro.lists)
		return NULL;
	if (!ext)
		return &cls->ro.lists;

	kobjc_relax();
	if (lists)
		next = container_of(lists, struct kobjc_extension, lists)
			       ->node.next;
	else
		next = ext->extensions.next;

	if (next == &ext->extensions)
		return &cls->ro.lists;
	return &list_entry(next, struct kobjc_extension, node)->lists;
}
