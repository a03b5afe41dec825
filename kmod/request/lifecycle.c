// SPDX-License-Identifier: GPL-2.0-only
/* Making a runtime, and freeing it. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "base/reader.h"
#include "class/cache.h"
#include "class/load.h"
#include "class/notice.h"
#include "class/remove.h"
#include "class/tracer.h"
#include "lifecycle.h"

/* Returns a runtime whose arena is still empty, or an error. */
struct kobjc_runtime *
kobjc_runtime_alloc(const struct kobjc_create *settings,
		    const struct kobjc_process_ops *process,
		    unsigned long max_bytes)
{
	struct kobjc_runtime *rt;
	int err;

	rt = kvzalloc(sizeof(*rt), KOBJC_GFP);
	if (!rt)
		return ERR_PTR(-ENOMEM);

	kref_init(&rt->ref);
	rt->process = process;
	rt->flags = settings->header.flags;
	rt->miss_imp = settings->miss_imp;
	rt->forward_imp = settings->forward_imp;
	rt->nop_imp = settings->nop_imp;
	rt->max_bytes = max(max_bytes, sizeof(*rt));
	rt->stats.bytes = sizeof(*rt);
	mutex_init(&rt->lock);
	xa_init_flags(&rt->arena.granules, XA_FLAGS_ACCOUNT);
	xa_init_flags(&rt->copies, XA_FLAGS_ACCOUNT);
	kobjc_selectors_init(&rt->selectors);
	rt->method_lists = RB_ROOT;
	INIT_LIST_HEAD(&rt->images);
	INIT_LIST_HEAD(&rt->loaders);
	INIT_LIST_HEAD(&rt->notices);
	kobjc_readers_init(rt);
	spin_lock_init(&rt->waiters_lock);
	INIT_LIST_HEAD(&rt->waiters);
	hash_init(rt->waiters_by_thread);

	err = kobjc_class_tables_init(rt);
	if (err) {
		kvfree(rt);
		return ERR_PTR(err);
	}
	return rt;
}

/* Returns a runtime that has no class yet, or an error. */
struct kobjc_runtime *
kobjc_runtime_create(struct kobjc_create *request,
		     const struct kobjc_process_ops *process,
		     unsigned long max_bytes)
{
	struct kobjc_runtime *rt;
	int err;

	if (request->miss_imp == request->forward_imp)
		return ERR_PTR(-EINVAL);

	rt = kobjc_runtime_alloc(request, process, max_bytes);
	if (IS_ERR(rt))
		return rt;

	err = kobjc_lock(rt, &request->header);
	if (!err) {
		err = kobjc_arena_start(rt, request->arena,
					request->arena_size);
		if (!err)
			err = kobjc_selectors_start(rt);
		if (!err)
			err = kobjc_plain_methods_read(rt, request);
		kobjc_unlock(rt);
	}
	if (err) {
		kobjc_runtime_put(rt);
		return ERR_PTR(err);
	}
	return rt;
}

static void release(struct kref *ref)
{
	struct kobjc_runtime *rt = container_of(ref, struct kobjc_runtime, ref);

	kobjc_tracer_dismiss(rt);
	rt->frozen = false;

	/* Nobody else is left, so the lock is for the assertions. */
	mutex_lock(&rt->lock);
	kobjc_classes_destroy(rt);
	kobjc_free_caches_destroy(rt);
	kobjc_images_destroy(rt);
	kobjc_loaders_destroy(rt);
	kobjc_notices_drop_after(rt, &rt->notices);
	kobjc_selectors_destroy(rt);
	kobjc_arena_destroy(rt);
	mutex_unlock(&rt->lock);

	WARN_ON_ONCE(rt->stats.bytes != sizeof(*rt));
	mutex_destroy(&rt->lock);
	kvfree_rcu(rt, rcu);
}

void kobjc_runtime_put(struct kobjc_runtime *rt)
{
	kref_put(&rt->ref, release);
}
