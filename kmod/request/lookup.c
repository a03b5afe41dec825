// SPDX-License-Identifier: GPL-2.0-only
/*
 * Method lookup. Once a class is initialized and has a table, a miss searches
 * and fills as a reader, without the lock. The lock is for the rest: realizing
 * the class, its +initialize, making a table, and a miss that meets a change.
 */

#include "class/cache.h"
#include "class/fill.h"
#include "class/initialize.h"
#include "class/realize.h"
#include "class/trace.h"
#include "class/tracer.h"
#include "lookup.h"

/**
 * struct miss - A lookup whose class and selector are known to exist
 * @request: The request.
 * @cls: Its class.
 * @sel: Its selector.
 * @reader: NULL under the lock.
 * @entry: The answer, as a bucket.
 */
struct miss {
	struct kobjc_lookup *request;
	struct kobjc_class *cls;
	u32 sel;
	struct kobjc_reader *reader;
	struct kobjc_bucket entry;
};

static bool asks(const struct kobjc_lookup *request, u32 flag)
{
	return request->header.flags & flag;
}

static u64 key_of(const struct kobjc_lookup *request)
{
	return request->selector |
	       (asks(request, KOBJC_LOOKUP_OWN) ? KOBJC_BUCKET_OWN : 0);
}

/* Whether the caller sees to all resolvers itself, so that any failure is final. */
static bool waives_resolvers(const struct kobjc_lookup *request)
{
	return request->resolvers_tried >= KOBJC_RESOLVERS_ALL &&
	       !asks(request, KOBJC_LOOKUP_RESOLVE);
}

static void answer(struct kobjc_lookup *request, bool found, u64 imp)
{
	request->action = found ? KOBJC_ACTION_FOUND : KOBJC_ACTION_FORWARD;
	request->imp = found ? imp : 0;
}

/*
 * Returns the receiver of the first resolver that the class has from @tried on,
 * or NULL. An instance method has one: +resolveInstanceMethod:. A class method
 * has two: +resolveClassMethod:, then +resolveInstanceMethod: sent to the
 * metaclass.
 */
static struct kobjc_class *next_resolver(struct kobjc_runtime *rt,
					 const struct miss *miss, u32 *tried,
					 u32 *sel)
{
	struct kobjc_class *cls = miss->cls;
	bool meta = kobjc_class_is_meta(cls);

	if (meta && *tried < KOBJC_RESOLVERS_FIRST) {
		*tried = KOBJC_RESOLVERS_FIRST;
		*sel = rt->selectors.resolve_class_method;
		if (kobjc_search_chain(cls, *sel, miss->reader).entry)
			return cls->peer;
	}
	if (*tried < KOBJC_RESOLVERS_ALL) {
		struct kobjc_class *isa =
			meta ? kobjc_class_root_meta(cls, miss->reader) :
			       cls->peer;

		*tried = KOBJC_RESOLVERS_ALL;
		*sel = rt->selectors.resolve_instance_method;
		if (kobjc_search_chain(isa, *sel, miss->reader).entry)
			return cls;
	}
	return NULL;
}

/* Returns whether a failure is final, so that it may be cached. */
static bool try_resolvers(struct kobjc_runtime *rt, const struct miss *miss)
{
	struct kobjc_lookup *request = miss->request;
	u32 tried = request->resolvers_tried, sel;
	struct kobjc_class *receiver = next_resolver(rt, miss, &tried, &sel);

	if (receiver && asks(request, KOBJC_LOOKUP_RESOLVE)) {
		request->action = KOBJC_ACTION_RESOLVE;
		request->receiver = receiver->address;
		request->call_selector = kobjc_selector_address(rt, sel);
		request->resolvers_tried = tried;
	}
	return !receiver;
}

/*
 * As try_resolvers(). A resolver is asked once, even if a tracer keeps the
 * forward marker from the process: the failure then goes under a key of its own.
 */
static bool settle_failure(struct kobjc_runtime *rt, struct miss *miss)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, miss->cls);
	u64 key = miss->entry.selector | KOBJC_BUCKET_TRACED;
	struct kobjc_bucket *bucket = cache ? kobjc_table_find(cache, key) :
					      NULL;

	if (bucket && READ_ONCE(bucket->imp) == rt->forward_imp &&
	    !asks(miss->request, KOBJC_LOOKUP_METHOD))
		return true;
	if (!try_resolvers(rt, miss))
		return false;
	if (miss->request->resolvers_tried &&
	    asks(miss->request, KOBJC_LOOKUP_RESOLVE) &&
	    kobjc_is_traced(rt, miss->cls, miss->entry.selector))
		miss->entry.selector = key;
	return true;
}

/* Answers from the method lists. Returns whether the answer is to be cached. */
static bool search(struct kobjc_runtime *rt, struct miss *miss)
{
	struct kobjc_lookup *request = miss->request;
	bool own = asks(request, KOBJC_LOOKUP_OWN);
	struct kobjc_method_ref method;
	u64 imp = rt->forward_imp;
	bool found;

	if (own) {
		method = kobjc_search_class(miss->cls, miss->sel, miss->reader);
		found = method.entry;
		if (found)
			imp = READ_ONCE(method.entry->imp);
	} else {
		found = kobjc_search_imp(rt, miss->cls, miss->sel, miss->reader,
					 &method, &imp);
	}

	answer(request, found, imp);
	miss->entry = (struct kobjc_bucket){ key_of(request), imp };
	if (method.entry && asks(request, KOBJC_LOOKUP_METHOD))
		request->method = kobjc_method_address(method);

	/* To ask for a Method is no sign that the method will be sent. */
	if (found)
		return !asks(request, KOBJC_LOOKUP_METHOD);
	if (!own && waives_resolvers(request))
		kobjc_note_failure(rt, miss->sel);
	return (own || settle_failure(rt, miss)) &&
	       kobjc_has_room_for_failure(rt, miss->cls);
}

/* A cached failure also says that the resolvers have had their turn. */
static bool answer_from_table(struct kobjc_runtime *rt,
			      struct kobjc_cache *cache,
			      struct kobjc_lookup *request)
{
	struct kobjc_bucket *bucket = kobjc_table_find(cache, key_of(request));
	u64 imp = bucket ? READ_ONCE(bucket->imp) : rt->miss_imp;

	if (imp == rt->miss_imp || asks(request, KOBJC_LOOKUP_METHOD))
		return false;
	answer(request, imp != rt->forward_imp, imp);
	return true;
}

/* Whether the caller goes on to deliver a message, with this reply. */
static bool ends_a_send(const struct kobjc_lookup *reply)
{
	return asks(reply, KOBJC_LOOKUP_INITIALIZE) &&
	       !asks(reply, KOBJC_LOOKUP_QUESTION | KOBJC_LOOKUP_METHOD) &&
	       (reply->action == KOBJC_ACTION_FOUND ||
		reply->action == KOBJC_ACTION_FORWARD);
}

/* Tells the tracepoint and any tracer of a reply that is complete. */
static void report(struct kobjc_runtime *rt, const struct miss *miss,
		   unsigned int filled)
{
	struct kobjc_lookup *reply = miss->request;

	trace_kobjc_miss(miss->cls, kobjc_selector_name(rt, miss->sel),
			 reply->action, filled);
	if (!kobjc_is_traced(rt, miss->cls, key_of(reply)))
		return;
	reply->header.status |= KOBJC_STATUS_TRACED;
	if (ends_a_send(reply))
		kobjc_tracer_record(rt, miss->cls, miss->sel,
				    reply->action == KOBJC_ACTION_FOUND);
}

/* Under rcu_read_lock(). If it returns false, @request holds nonsense. */
static bool lookup_as_reader(struct kobjc_runtime *rt,
			     struct kobjc_lookup *request)
{
	struct kobjc_reader reader;
	struct miss miss = { .request = request, .reader = &reader };
	struct kobjc_cache *cache;
	unsigned int filled = 0;

	if (!kobjc_reader_start(rt, &reader) ||
	    !kobjc_selector_exists(rt, request->selector, &miss.sel))
		return false;
	miss.cls = kobjc_class_find(rt, request->cls);
	cache = miss.cls ? kobjc_cache_of(rt, miss.cls) : NULL;
	/* Pairs with share(): +initialize's stores come before the send. */
	if (!cache || !smp_load_acquire(&cache->shared))
		return false;
	request->table = kobjc_arena_address(&rt->arena, cache->offset);

	if (answer_from_table(rt, cache, request))
		return kobjc_reader_is_valid(rt, &reader);

	if (search(rt, &miss)) {
		filled = kobjc_fill(rt, miss.cls, &miss.entry, &reader);
		if (!filled)
			return false;
	} else if (!kobjc_reader_is_valid(rt, &reader)) {
		return false;
	}
	report(rt, &miss, filled);
	return true;
}

/* Returns whether any thread may use the table of @cls, which has one. */
static bool share(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	if (!kobjc_initialize_is_done(kobjc_class_nonmeta(cls)))
		return false;
	/* Pairs with the acquire in lookup_as_reader(). */
	smp_store_release(&kobjc_cache_of(rt, cls)->shared, true);
	return true;
}

static void give_table(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       struct kobjc_lookup *request)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	if (cache && share(rt, cls))
		request->table = kobjc_arena_address(&rt->arena, cache->offset);
}

/* This thread may message @cls. Returns where the next offer goes. */
static struct kobjc_offer *offer(struct kobjc_runtime *rt,
				 struct kobjc_class *cls,
				 struct kobjc_offer *next)
{
	struct kobjc_cache *cache = kobjc_cache_of(rt, cls);

	if (!cache)
		return next;
	next->cls = cls->address;
	next->table = kobjc_arena_address(&rt->arena, cache->offset);
	if (!share(rt, cls))
		next->private_until =
			kobjc_initialize_holder(kobjc_class_nonmeta(cls));
	return next + 1;
}

/* A duplicate need not have the ancestors that its metaclass waits for. */
static struct kobjc_offer *offer_pair(struct kobjc_runtime *rt,
				      struct kobjc_class *cls,
				      struct kobjc_offer *next)
{
	next = offer(rt, cls, next);
	return kobjc_class_is_duplicate(cls) ? next :
					       offer(rt, cls->peer, next);
}

/* Answers a lookup that no +initialize holds up. Returns the entries cached. */
static unsigned int search_and_fill(struct kobjc_runtime *rt, struct miss *miss)
{
	struct kobjc_lookup *request = miss->request;
	bool message = asks(request, KOBJC_LOOKUP_INITIALIZE);
	struct kobjc_class *cls = miss->cls;
	bool cacheable = search(rt, miss);
	unsigned int filled = 0;

	if (rt->frozen)
		return 0;
	/* Before it is initialized, only a thread let through has a table. */
	if (!message && !kobjc_initialize_is_done(kobjc_class_nonmeta(cls)))
		return 0;
	if (cacheable)
		filled = kobjc_fill(rt, cls, &miss->entry, NULL);
	give_table(rt, cls, request);

	/* A class message is often followed by messages to what it has made. */
	if (message && !kobjc_class_is_duplicate(cls))
		filled += kobjc_fill_ahead(rt, cls->peer);
	offer_pair(rt, cls, request->offers);
	return filled;
}

/* The reply has this thread call a +initialize, which will message its class. */
static unsigned int prepare_call(struct kobjc_runtime *rt,
				 struct kobjc_lookup *request)
{
	struct kobjc_class *cls = kobjc_class_find(rt, request->receiver);
	unsigned int filled;

	if (kobjc_class_is_duplicate(cls))
		return 0;
	filled = kobjc_fill_ahead(rt, cls->peer);
	offer_pair(rt, cls, request->offers);
	return filled;
}

static int lookup_locked(struct kobjc_runtime *rt, struct kobjc_lookup *request)
{
	bool message = asks(request, KOBJC_LOOKUP_INITIALIZE);
	struct miss miss = { .request = request };
	unsigned int filled = 0;
	const char *name;
	int ret;

	if (request->initialized) {
		ret = kobjc_initialize_report(rt, request->initialized);
		if (ret)
			return ret;
		request->initialized = 0;
		if (!request->cls)
			return 0;
	}

	ret = kobjc_selector_check(rt, request->selector, &miss.sel);
	if (ret)
		return ret;
	name = kobjc_selector_name(rt, miss.sel);

	miss.cls = kobjc_class_get(
		rt, request->cls,
		message ? KOBJC_CAUSE_MESSAGE : KOBJC_CAUSE_QUERY, name);
	if (IS_ERR(miss.cls))
		return PTR_ERR(miss.cls);
	kobjc_class_describe(kobjc_class_nonmeta(miss.cls), &request->info);

	if (message)
		ret = kobjc_initialize_step(rt, kobjc_class_nonmeta(miss.cls),
					    request);
	if (ret < 0)
		return ret;
	if (!ret)
		filled = search_and_fill(rt, &miss);
	else if (request->action == KOBJC_ACTION_INITIALIZE &&
		 request->receiver)
		filled = prepare_call(rt, request);

	report(rt, &miss, filled);
	return 0;
}

static bool is_contradictory(const struct kobjc_lookup *request)
{
	return asks(request, KOBJC_LOOKUP_OWN) &&
	       asks(request, KOBJC_LOOKUP_RESOLVE);
}

/* Never sleeps. If it returns false, @request is left for kobjc_lookup(). */
bool kobjc_lookup_unlocked(struct kobjc_runtime *rt,
			   struct kobjc_lookup *request)
{
	u32 resolvers_tried = request->resolvers_tried;
	bool answered;

	if (request->initialized || is_contradictory(request))
		return false;

	memset_startat(request, 0, action);
	rcu_read_lock();
	answered = lookup_as_reader(rt, request);
	rcu_read_unlock();
	if (!answered)
		request->resolvers_tried = resolvers_tried;
	return answered;
}

/* Takes the lock itself. */
int kobjc_lookup(struct kobjc_runtime *rt, struct kobjc_lookup *request)
{
	int err;

	if (is_contradictory(request))
		return -EINVAL;

	memset_startat(request, 0, action);
	err = kobjc_lock(rt, &request->header);
	if (err)
		return err;
	err = lookup_locked(rt, request);
	kobjc_unlock(rt);
	return err;
}
