// SPDX-License-Identifier: MIT
/*
 * The tables that the kernel offers. One that any thread may use goes into its
 * class. A private one belongs to a +initialize that this thread is running,
 * and when that ends it is forgotten, unless it is that class's own. A signal
 * handler on the same thread may look for one at any point.
 */

#include <pthread.h>
#include <stdlib.h>

#include "core/base/dict.h"
#include "core/base/report.h"
#include "core/kernel/journal.h"
#include "core/kernel/request.h"
#include "offer.h"

struct private_table {
	const struct kobjc_table *table;
	/* A class that has gone since may have left its address to another. */
	uint64_t generation;
	bool outlasts_call;
};

/* Not on the stack, which a longjmp() out of the +initialize would give up. */
struct call {
	struct call *outer;
	void *cls;
	/* From a class to its struct private_table. */
	struct kobjc_dict tables;
};

/* Not __thread: the first use of that after a dlopen() may call malloc(). */
static pthread_key_t call_key;
static bool has_key;

static struct call *innermost_call(void)
{
	return __atomic_load_n(&has_key, __ATOMIC_ACQUIRE) ?
		       pthread_getspecific(call_key) :
		       NULL;
}

static void create_key(void)
{
	if (pthread_key_create(&call_key, NULL))
		kobjc_fatal("no thread-specific key is left for +initialize");
	__atomic_store_n(&has_key, true, __ATOMIC_RELEASE);
}

static void set_innermost_call(struct call *call)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, create_key);
	if (pthread_setspecific(call_key, call))
		kobjc_fatal("out of memory");
}

static struct private_table *find_table(const struct call *call, void *cls)
{
	struct private_table *found = kobjc_dict_peek(&call->tables, cls);
	uint64_t now = kobjc_generation();

	/* Only a change to the whole class invalidates its table. */
	if (!found ||
	    !kobjc_is_unchanged(found->generation, now, (uintptr_t)cls,
				(uintptr_t)found->table))
		return NULL;
	found->generation = now;
	return found;
}

const struct kobjc_table *kobjc_private_table(void *cls)
{
	for (struct call *call = innermost_call(); call; call = call->outer) {
		const struct private_table *found = find_table(call, cls);

		if (found)
			return found->table;
	}
	return NULL;
}

/* The innermost call ends first, so it will do for any other. */
static struct call *call_for(uint64_t private_until)
{
	for (struct call *call = innermost_call(); call; call = call->outer)
		if (kobjc_address(call->cls) == private_until)
			return call;
	return innermost_call();
}

static void keep_private_table(const struct kobjc_offer *offer)
{
	struct call *call = call_for(offer->private_until);
	void *cls = kobjc_pointer(offer->cls);
	struct private_table *kept;

	if (!call)
		return;

	kept = kobjc_dict_peek(&call->tables, cls) ?:
		       kobjc_must(malloc(sizeof(*kept)));
	kept->table = kobjc_pointer(offer->table);
	kept->outlasts_call = offer->private_until == kobjc_address(call->cls);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	kept->generation = kobjc_generation();
	kobjc_dict_set(&call->tables, cls, kept);
}

/*
 * Two threads may store tables in either order. The older one has only miss
 * markers left, so the next send stores the newer one again.
 */
void kobjc_take_offers(const struct kobjc_lookup *reply)
{
	if (reply->table)
		kobjc_front_end.set_table(kobjc_pointer(reply->cls),
					  kobjc_pointer(reply->table));

	for (int i = 0; i < KOBJC_MAX_OFFERS && reply->offers[i].cls; i++) {
		const struct kobjc_offer *offer = &reply->offers[i];

		if (offer->private_until)
			keep_private_table(offer);
		else
			kobjc_front_end.set_table(kobjc_pointer(offer->cls),
						  kobjc_pointer(offer->table));
	}
}

void kobjc_begin_private_tables(void *cls)
{
	struct call *call = kobjc_must(malloc(sizeof(*call)));

	*call = (struct call){ innermost_call(), cls,
			       .tables.flags = KOBJC_DICT_SHARED };
	set_innermost_call(call);
}

static void publish(const struct call *call, void *cls)
{
	const struct private_table *found = find_table(call, cls);

	if (found && found->outlasts_call)
		kobjc_front_end.set_table(cls, found->table);
}

/* Calls inside it that a longjmp() has left go too, but they are not over. */
void kobjc_end_private_tables(void *cls)
{
	struct call *call = innermost_call();
	bool found = false;

	/*
	 * A message keeps this class alive, but not the subclasses that it has
	 * used: another thread may be freeing one. Each gets its table by a miss.
	 */
	if (call && call->cls == cls) {
		publish(call, cls);
		publish(call, *(void **)cls);
	}
	for (; call && !found; call = innermost_call()) {
		found = call->cls == cls;
		set_innermost_call(call->outer);
		kobjc_dict_drain(&call->tables, free);
		free(call);
	}
}
