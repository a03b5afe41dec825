// SPDX-License-Identifier: GPL-2.0-only
/*
 * Method lookup. An answer that is cached is found under rcu_read_lock() alone.
 * Any other takes the lock, and on the way realizes the class, starts its
 * +initialize, calls its resolvers and fills its cache.
 */

#include "class/cache.h"
#include "class/fill.h"
#include "class/initialize.h"
#include "class/realize.h"
#include "class/trace.h"
#include "lookup.h"

static bool asks(const struct kobjc_lookup *request, u32 flag)
{
	return request->header.flags & flag;
}

static u64 key_of(const struct kobjc_lookup *request)
{
	return request->selector |
	       (asks(request, KOBJC_LOOKUP_OWN) ? KOBJC_BUCKET_OWN : 0);
}

static void answer(struct kobjc_lookup *request, bool found, u64 imp)
{
	request->action = found ? KOBJC_ACTION_FOUND : KOBJC_ACTION_FORWARD;
	request->imp = found ? imp : 0;
}

static bool lookup_cached(struct kobjc_runtime *rt,
			  struct kobjc_lookup *request)
{
	struct kobjc_cache *cache = NULL;
	struct kobjc_class *cls;
	bool hit = false;

	rcu_read_lock();
	cls = kobjc_class_find(rt, request->cls);
	if (cls)
		cache = rcu_dereference(cls->cache);

	/* Pairs with give_table(): +initialize's stores come before the send. */
	if (cache && smp_load_acquire(&cache->shared)) {
		u64 imp = kobjc_cache_find(rt, cache, key_of(request));

		/* Pairs with kobjc_cache_free(): the bytes were still ours. */
		smp_rmb();
		hit = imp != rt->miss_imp &&
		      rcu_access_pointer(cls->cache) == cache;
		if (hit) {
			answer(request, imp != rt->forward_imp, imp);
			request->table = rt->arena.base + cache->offset;
		}
	}
	rcu_read_unlock();
	return hit;
}

/*
 * Returns the receiver of the first resolver that @cls has from @tried on, or
 * NULL. An instance method has one: +resolveInstanceMethod:. A class method has
 * two: +resolveClassMethod:, then +resolveInstanceMethod: sent to the metaclass.
 */
static struct kobjc_class *next_resolver(struct kobjc_runtime *rt,
					 struct kobjc_class *cls, u32 *tried,
					 u32 *sel)
{
	bool meta = kobjc_class_is_meta(cls);

	if (meta && *tried < 1) {
		*tried = 1;
		*sel = rt->selectors.resolve_class_method;
		if (kobjc_search_chain(cls, *sel).entry)
			return cls->peer;
	}
	if (*tried < 2) {
		struct kobjc_class *isa = meta ? kobjc_class_root_meta(cls) :
						 cls->peer;

		*tried = 2;
		*sel = rt->selectors.resolve_instance_method;
		if (kobjc_search_chain(isa, *sel).entry)
			return cls;
	}
	return NULL;
}

/* Returns whether a failure is final, so that it may be cached. */
static bool try_resolvers(struct kobjc_runtime *rt, struct kobjc_class *cls,
			  struct kobjc_lookup *request)
{
	u32 tried = request->resolvers_tried, sel;
	struct kobjc_class *receiver = next_resolver(rt, cls, &tried, &sel);

	if (receiver && asks(request, KOBJC_LOOKUP_RESOLVE)) {
		request->action = KOBJC_ACTION_RESOLVE;
		request->receiver = receiver->address;
		request->call_selector = kobjc_selector_address(rt, sel);
		request->resolvers_tried = tried;
	}
	/* Each process that shares a runtime has to hear from its own resolver. */
	return !receiver && !(rt->frozen && request->resolvers_tried);
}

static void give_table(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       bool initialized, struct kobjc_lookup *request)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	if (!cache)
		return;
	if (!initialized) {
		request->private_table = rt->arena.base + cache->offset;
		return;
	}
	/* Pairs with the acquire in lookup_cached(). */
	smp_store_release(&cache->shared, true);
	request->table = rt->arena.base + cache->offset;
}

/* Returns how many buckets it has filled. */
static unsigned int search(struct kobjc_runtime *rt, struct kobjc_class *cls,
			   u32 sel, struct kobjc_lookup *request)
{
	bool initialized = kobjc_initialize_is_done(kobjc_class_nonmeta(cls));
	bool own = asks(request, KOBJC_LOOKUP_OWN);
	struct kobjc_method_ref method;
	u64 imp = rt->forward_imp;
	unsigned int filled = 0;
	bool found, cacheable;

	if (own) {
		method = kobjc_search_class(cls, sel);
		found = method.entry;
		if (found)
			imp = method.entry->imp;
	} else {
		found = kobjc_search_imp(rt, cls, sel, &method, &imp);
	}

	answer(request, found, imp);
	if (method.entry && asks(request, KOBJC_LOOKUP_METHOD))
		request->method = kobjc_method_address(method);

	/* To ask for a Method is no sign that the method will be sent. */
	if (found)
		cacheable = !asks(request, KOBJC_LOOKUP_METHOD);
	else
		cacheable = own || try_resolvers(rt, cls, request);

	/* Before it is initialized, only a thread let through has a table. */
	if (!initialized && !asks(request, KOBJC_LOOKUP_INITIALIZE))
		return 0;
	if (cacheable)
		filled = kobjc_fill(rt, cls, key_of(request), imp,
				    method.entry && !own ? method.list->cls :
							   NULL);
	give_table(rt, cls, initialized, request);
	return filled;
}

static int lookup_locked(struct kobjc_runtime *rt, struct kobjc_lookup *request)
{
	bool message = asks(request, KOBJC_LOOKUP_INITIALIZE);
	unsigned int filled = 0;
	struct kobjc_class *cls;
	const char *name;
	int ret;
	u32 sel;

	if (request->initialized) {
		ret = kobjc_initialize_report(rt, request->initialized);
		if (ret)
			return ret;
		request->initialized = 0;
		if (!request->cls)
			return 0;
	}

	ret = kobjc_selector_check(rt, request->selector, &sel);
	if (ret)
		return ret;
	name = kobjc_selector_name(rt, sel);

	cls = kobjc_class_get(rt, request->cls,
			      message ? KOBJC_CAUSE_MESSAGE : KOBJC_CAUSE_QUERY,
			      name);
	if (IS_ERR(cls))
		return PTR_ERR(cls);
	kobjc_class_describe(kobjc_class_nonmeta(cls), &request->info);

	if (message)
		ret = kobjc_initialize_step(rt, kobjc_class_nonmeta(cls),
					    request);
	if (ret < 0)
		return ret;
	if (!ret)
		filled = search(rt, cls, sel, request);

	trace_kobjc_miss(cls, name, request->action, filled);
	return 0;
}

/* Takes the lock itself, and only if it must. */
int kobjc_lookup(struct kobjc_runtime *rt, struct kobjc_lookup *request)
{
	int err;

	if (asks(request, KOBJC_LOOKUP_OWN) &&
	    asks(request, KOBJC_LOOKUP_RESOLVE))
		return -EINVAL;

	memset_startat(request, 0, action);

	if (!request->initialized && !asks(request, KOBJC_LOOKUP_METHOD) &&
	    !(request->selector & KOBJC_BUCKET_OWN) &&
	    lookup_cached(rt, request))
		return 0;

	err = kobjc_lock(rt, &request->header);
	if (err)
		return err;
	err = lookup_locked(rt, request);
	kobjc_unlock(rt);
	return err;
}
