// SPDX-License-Identifier: MIT
/*
 * The miss path, and every other search for a method. For a class that is
 * initialized, a miss takes no lock and allocates nothing, so it is safe in a
 * signal handler.
 */

#include <assert.h>
#include <objc/message.h>

#include "class.h"
#include "dispatch/initialize.h"
#include "dispatch/probe.h"
#include "dispatch/search.h"
#include "kernel/memo.h"
#include "kernel/request.h"
#include "lookup.h"
#include "offsets.h"

#define ASSERT_OFFSET(offset, type, member) \
	static_assert((offset) == offsetof(type, member), #offset)

ASSERT_OFFSET(CLASS_SUPERCLASS, struct objc_class, superclass);
ASSERT_OFFSET(CLASS_TABLE, struct objc_class, table);
ASSERT_OFFSET(TABLE_MASK, struct kobjc_table, mask);
ASSERT_OFFSET(TABLE_SELECTOR, struct kobjc_table, buckets[0].selector);
ASSERT_OFFSET(TABLE_IMP, struct kobjc_table, buckets[0].imp);
ASSERT_OFFSET(SUPER_RECEIVER, struct objc_super, receiver);
ASSERT_OFFSET(SUPER_CLASS, struct objc_super, super_class);
static_assert(sizeof(struct kobjc_bucket) == BUCKET_SIZE, "BUCKET_SIZE");

/* A class is given a table only once it is initialized. */
static bool has_table(Class cls)
{
	return kobjc_class_table(cls)->mask;
}

/*
 * Two threads may store tables in either order. The older one has only miss
 * markers left, so the next send stores the newer one again.
 */
static void take_reply(const struct kobjc_lookup *reply)
{
	Class cls = kobjc_pointer(reply->cls);

	if (reply->info.cls)
		kobjc_class_learn(&reply->info);
	if (reply->table)
		__atomic_store_n(&cls->table, kobjc_pointer(reply->table),
				 __ATOMIC_RELEASE);
}

/* The kernel names only a resolver that the receiver has. */
static void call_resolver(const struct kobjc_lookup *reply)
{
	id receiver = kobjc_pointer(reply->receiver);
	SEL sel = kobjc_pointer(reply->call_selector);
	BOOL (*resolve)(id receiver, SEL sel, SEL wanted) =
		(void *)kobjc_find_imp(receiver->isa, sel, KOBJC_AS_A_MESSAGE);

	if (resolve)
		resolve(receiver, sel, kobjc_pointer(reply->selector));
}

/*
 * The library may have read one of its own selector references before the
 * runtime started, when it still pointed to the name in the library's file.
 */
static void replace_early_selector(struct kobjc_lookup *request)
{
	extern const char library_start[] __asm__("__ehdr_start")
		__attribute__((visibility("hidden")));
	extern const char library_end[] __asm__("_end")
		__attribute__((visibility("hidden")));

	if (request->selector >= kobjc_address(library_start) &&
	    request->selector < kobjc_address(library_end))
		request->selector = kobjc_address(
			sel_registerName(kobjc_pointer(request->selector)));
}

void kobjc_lookup(struct kobjc_lookup *request)
{
	replace_early_selector(request);
	for (;;) {
		if (kobjc_search(request))
			take_reply(request);

		if (request->action == KOBJC_ACTION_INITIALIZE)
			kobjc_call_initialize(
				request, kobjc_pointer(request->call_selector));
		else if (request->action == KOBJC_ACTION_RESOLVE)
			call_resolver(request);
		else
			return;
	}
}

static IMP ask(Class cls, SEL sel, uint32_t flags)
{
	struct kobjc_lookup request = {
		.header.flags = flags,
		.cls = kobjc_address(cls),
		.selector = kobjc_address(sel),
	};

	kobjc_lookup(&request);
	return (IMP)request.imp;
}

/* For the answers that the kernel does not cache. */
static IMP ask_memoized(Class cls, SEL sel, uint32_t flags, uintptr_t key)
{
	/* Once the class has a table, ask again, so that it gets the answer. */
	uintptr_t words[] = { (uintptr_t)cls, (uintptr_t)sel, flags,
			      has_table(cls) };
	struct kobjc_memo_query query = { KOBJC_MEMO_IMP, words, sizeof(words),
					  0 };
	uintptr_t cached;
	void *answer;

	if (kobjc_memo_get(&query, &answer))
		return (IMP)answer;

	answer = (void *)ask(cls, sel, flags);
	if (!kobjc_probe_answer(kobjc_class_table(cls), key, &cached))
		kobjc_memo_put(&query, answer);
	return (IMP)answer;
}

IMP kobjc_find_imp(Class cls, SEL sel, uint32_t flags)
{
	uintptr_t key = (uintptr_t)sel, imp;

	if (flags & KOBJC_LOOKUP_OWN)
		key |= KOBJC_BUCKET_OWN;
	if (kobjc_probe_answer(kobjc_class_table(cls), key, &imp) ||
	    kobjc_probe_answer(kobjc_private_table(cls), key, &imp))
		return (IMP)imp;

	if (flags == KOBJC_AS_A_MESSAGE)
		return ask(cls, sel, flags);
	if (flags & KOBJC_LOOKUP_INITIALIZE)
		kobjc_initialize(cls);
	return ask_memoized(cls, sel, flags & ~KOBJC_LOOKUP_INITIALIZE, key);
}

/* Every metaclass has a +initialize, so the lookup leaves it with a table. */
void kobjc_initialize(Class cls)
{
	Class meta = class_isMetaClass(cls) ? cls : cls->isa;

	if (!has_table(cls) && !has_table(meta) && !kobjc_private_table(meta))
		ask(meta, sel_registerName("initialize"), KOBJC_AS_A_MESSAGE);
}
