// SPDX-License-Identifier: MIT
/*
 * The miss path, and every other search for a method. For a class that is
 * initialized, a miss takes no lock and allocates nothing, so it is safe in a
 * signal handler.
 */

#include <assert.h>
#include <dlfcn.h>
#include <objc/message.h>

#include "apple/abi/offsets.h"
#include "class.h"
#include "core/base/sanitizer.h"
#include "core/dispatch/initialize.h"
#include "core/dispatch/offer.h"
#include "core/dispatch/probe.h"
#include "core/dispatch/search.h"
#include "core/kernel/memo.h"
#include "core/kernel/request.h"
#include "core/sidetable/zombie.h"
#include "lookup.h"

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

void kobjc_set_table(void *cls, const struct kobjc_table *table)
{
	if (!kobjc_has_tsan())
		__atomic_store_n(&((Class)cls)->table, table, __ATOMIC_RELEASE);
}

/* Each +initialize that a message to @cls waits for, and every change. */
static void note_hand_overs(Class cls)
{
	if (!kobjc_has_tsan())
		return;
	kobjc_happens_after(KOBJC_CHANGES);
	for (; cls; cls = class_getSuperclass(cls))
		kobjc_happens_after(cls);
}

/*
 * The kernel names the class that a metaclass was made with. A mocked class or a
 * duplicate has it as its isa too, and may be the one that got the message.
 */
static id resolver_self(const struct kobjc_lookup *reply, id subject)
{
	Class cls = object_isClass(subject) ? (Class)subject : Nil;

	if (reply->receiver == reply->cls)
		cls = Nil;
	while (cls && kobjc_address(cls->isa) != reply->cls)
		cls = class_getSuperclass(cls);
	return (id)cls ?: kobjc_pointer(reply->receiver);
}

/* The kernel names only a resolver that the receiver has. */
static void call_resolver(const struct kobjc_lookup *reply, id subject)
{
	id receiver = resolver_self(reply, subject);
	SEL sel = kobjc_pointer(reply->call_selector);
	BOOL (*resolve)(id receiver, SEL sel, SEL wanted) =
		(void *)kobjc_find_imp(receiver->isa, sel, KOBJC_AS_A_MESSAGE);

	if (resolve)
		resolve(receiver, sel, kobjc_pointer(reply->selector));
}

static bool any_image_ran_early;

void kobjc_expect_early_selectors(void)
{
	__atomic_store_n(&any_image_ran_early, true, __ATOMIC_RELAXED);
}

/* Not inlined, to keep its frame off the stack of a signal handler's miss. */
__attribute__((noinline)) static bool is_in_a_file(uint64_t address)
{
	struct dl_find_object object;

	return !_dl_find_object(kobjc_pointer(address), &object);
}

/*
 * A selector reference that was read before the runtime started still pointed to
 * the name in its own file. Usually only the library's code can have done that.
 */
static void replace_early_selector(struct kobjc_lookup *request)
{
	extern const char library_start[] __asm__("__ehdr_start")
		__attribute__((visibility("hidden")));
	extern const char library_end[] __asm__("_end")
		__attribute__((visibility("hidden")));

	if ((request->selector >= kobjc_address(library_start) &&
	     request->selector < kobjc_address(library_end)) ||
	    (__atomic_load_n(&any_image_ran_early, __ATOMIC_RELAXED) &&
	     is_in_a_file(request->selector)))
		request->selector = kobjc_address(
			sel_registerName(kobjc_pointer(request->selector)));
}

void kobjc_lookup(struct kobjc_lookup *request, id subject)
{
	replace_early_selector(request);
	for (;;) {
		if (kobjc_search(request) && request->info.cls)
			kobjc_class_learn(&request->info);
		note_hand_overs(kobjc_pointer(request->cls));

		if (request->action == KOBJC_ACTION_INITIALIZE)
			kobjc_call_initialize(
				request, kobjc_pointer(request->call_selector));
		else if (request->action == KOBJC_ACTION_RESOLVE)
			call_resolver(request, subject);
		else
			return;
	}
}

static struct kobjc_lookup ask(id subject, Class cls, SEL sel, uint32_t flags)
{
	struct kobjc_lookup request = {
		.header.flags = flags,
		.cls = kobjc_address(cls),
		.selector = kobjc_address(sel),
	};

	if (flags != KOBJC_AS_A_MESSAGE)
		request.header.flags |= KOBJC_LOOKUP_QUESTION;
	kobjc_lookup(&request, subject);
	return request;
}

/* A memo would hide the sends from the tracer, and outlast the trace. */
static bool is_traced(const struct kobjc_lookup *reply)
{
	return reply->header.status & KOBJC_STATUS_TRACED;
}

/* For the answers that the kernel does not cache. */
static IMP ask_memoized(id subject, Class cls, SEL sel, uint32_t flags,
			uintptr_t key)
{
	/* Once the class has a table, ask again, so that it gets the answer. */
	uintptr_t words[] = { (uintptr_t)cls, (uintptr_t)sel, flags,
			      has_table(cls) };
	struct kobjc_memo_query query = { KOBJC_MEMO_IMP, words, sizeof(words),
					  0 };
	struct kobjc_lookup reply;
	uintptr_t cached;
	void *answer;

	if (kobjc_memo_get_about(&query, (uintptr_t)cls, kobjc_subject_of(sel),
				 &answer))
		return (IMP)answer;

	reply = ask(subject, cls, sel, flags);
	if (!is_traced(&reply) &&
	    !kobjc_probe_answer(kobjc_class_table(cls), key, &cached))
		kobjc_memo_put(&query, kobjc_pointer(reply.imp));
	return (IMP)reply.imp;
}

/*
 * A send that hits runs nothing that could tell ThreadSanitizer what it has been
 * handed. So in its presence classes get no tables, and every send comes here.
 */
__attribute__((noinline)) static IMP find_for_tsan(id subject, Class cls,
						   SEL sel, uint32_t flags)
{
	uintptr_t words[] = { (uintptr_t)cls, (uintptr_t)sel, flags };
	struct kobjc_memo_query query = { KOBJC_MEMO_IMP, words, sizeof(words),
					  0 };
	struct kobjc_lookup reply;
	void *answer;

	if (kobjc_memo_get(&query, &answer)) {
		note_hand_overs(cls);
		return (IMP)answer;
	}
	reply = ask(subject, cls, sel, flags);
	if (reply.table && !is_traced(&reply))
		kobjc_memo_put(&query, kobjc_pointer(reply.imp));
	return (IMP)reply.imp;
}

IMP kobjc_find_uncached_imp(id subject, Class cls, SEL sel, uint32_t flags)
{
	uintptr_t key = kobjc_lookup_key(sel, flags), imp;

	if (kobjc_keeps_zombies() && kobjc_is_zombie_class(cls))
		return (IMP)kobjc_zombie_method;
	if (kobjc_has_tsan())
		return find_for_tsan(subject, cls, sel, flags);
	if (kobjc_probe_answer(kobjc_private_table(cls), key, &imp))
		return (IMP)imp;

	if ((flags & KOBJC_AS_A_MESSAGE) == KOBJC_AS_A_MESSAGE)
		return (IMP)ask(subject, cls, sel, flags).imp;
	if (flags & KOBJC_LOOKUP_INITIALIZE)
		kobjc_initialize(cls);
	return ask_memoized(subject, cls, sel, flags & ~KOBJC_LOOKUP_INITIALIZE,
			    key);
}

/* Every metaclass has a +initialize, so the lookup leaves it with a table. */
void kobjc_initialize(Class cls)
{
	Class meta = class_isMetaClass(cls) ? cls : cls->isa;

	if (!has_table(cls) && !has_table(meta) && !kobjc_private_table(meta))
		kobjc_find_imp(meta, sel_registerName("initialize"),
			       KOBJC_AS_IF_A_MESSAGE);
}
