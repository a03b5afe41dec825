// SPDX-License-Identifier: MIT
/*
 * The tables that the kernel offers. One that any thread may use goes into its
 * class. A private one belongs to a +initialize that this thread is running,
 * and when that ends it is forgotten, unless it is that class's own. A signal
 * handler on the same thread may look for one at any point.
 */

#include <stdlib.h>

#include "core/base/report.h"
#include "core/kernel/journal.h"
#include "core/kernel/request.h"
#include "offer.h"

#define FIRST_SLOTS 16
#define HASH_MULTIPLIER 0x9e3779b97f4a7c15

struct slot {
	void *cls;
	const struct kobjc_table *table;
	/* A class that has gone since may have left its address to another. */
	uint64_t generation;
	bool outlasts_call;
};

/* Open addressing, at most half full. */
struct tables {
	size_t size;
	size_t used;
	struct slot slots[];
};

/* Not on the stack, which a longjmp() out of the +initialize would give up. */
struct call {
	struct call *outer;
	void *cls;
	struct tables *tables;
};

static __thread struct call *innermost;

/* The slot that has @cls, or else the free one where it belongs. */
static struct slot *probe(struct tables *tables, void *cls)
{
	for (size_t at = (uintptr_t)cls * HASH_MULTIPLIER >> 32;; at++) {
		struct slot *slot = &tables->slots[at & (tables->size - 1)];

		if (!slot->cls || slot->cls == cls)
			return slot;
	}
}

static bool holds_a_table(struct slot *slot)
{
	uint64_t now = kobjc_generation();

	/* No change has a table for its subject, short of one to all. */
	if (!slot->cls ||
	    !kobjc_is_unchanged(slot->generation, now, (uintptr_t)slot->cls,
				(uintptr_t)slot->table))
		return false;
	slot->generation = now;
	return true;
}

const struct kobjc_table *kobjc_private_table(void *cls)
{
	for (struct call *call = innermost; call; call = call->outer) {
		struct slot *slot = call->tables ? probe(call->tables, cls) :
						   NULL;

		if (slot && holds_a_table(slot))
			return slot->table;
	}
	return NULL;
}

/* Without memory, the thread only goes on asking the kernel. */
static bool make_room(struct call *call)
{
	struct tables *old = call->tables, *new;
	size_t size = old ? 2 * old->size : FIRST_SLOTS;

	if (old && 2 * old->used < old->size)
		return true;
	new = calloc(1, sizeof(*new) + size * sizeof(new->slots[0]));
	if (!new)
		return false;

	new->size = size;
	new->used = old ? old->used : 0;
	for (size_t i = 0; old && i < old->size; i++)
		if (old->slots[i].cls)
			*probe(new, old->slots[i].cls) = old->slots[i];
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	call->tables = new;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	free(old);
	return true;
}

/* The innermost call ends first, so it will do for any other. */
static struct call *call_for(uint64_t private_until)
{
	for (struct call *call = innermost; call; call = call->outer)
		if (kobjc_address(call->cls) == private_until)
			return call;
	return innermost;
}

static void keep_private_table(const struct kobjc_offer *offer)
{
	struct call *call = call_for(offer->private_until);
	void *cls = kobjc_pointer(offer->cls);
	struct slot *slot;

	if (!call || !make_room(call))
		return;
	slot = probe(call->tables, cls);
	call->tables->used += !slot->cls;
	slot->table = kobjc_pointer(offer->table);
	slot->outlasts_call = offer->private_until == kobjc_address(call->cls);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	slot->generation = kobjc_generation();
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	slot->cls = cls;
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

/* Were there no record of it, a table could be kept past its end. */
void kobjc_begin_private_tables(void *cls)
{
	struct call *call = kobjc_must(malloc(sizeof(*call)));

	*call = (struct call){ .outer = innermost, .cls = cls };
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	innermost = call;
}

static void publish(struct tables *tables, void *cls)
{
	struct slot *slot = probe(tables, cls);

	if (slot->outlasts_call && holds_a_table(slot))
		kobjc_front_end.set_table(cls, slot->table);
}

/* Calls inside it that a longjmp() has left go too, but they are not over. */
void kobjc_end_private_tables(void *cls)
{
	bool found = false;

	/*
	 * A message keeps this class alive, but not the subclasses that it has
	 * used: another thread may be freeing one. Each gets its table by a miss.
	 */
	if (innermost && innermost->cls == cls && innermost->tables) {
		publish(innermost->tables, cls);
		publish(innermost->tables, *(void **)cls);
	}

	while (innermost && !found) {
		struct call *call = innermost;

		found = call->cls == cls;
		innermost = call->outer;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		free(call->tables);
		free(call);
	}
}
