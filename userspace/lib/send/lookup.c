// SPDX-License-Identifier: MIT
/*
 * The miss path, and every other search for a method. For a class that is
 * initialized, a miss takes no lock and allocates nothing, so it is safe in a
 * signal handler.
 */

#include <assert.h>
#include <errno.h>
#include <objc/message.h>

#include "class.h"
#include "dispatch/initialize.h"
#include "kernel/gate.h"
#include "kernel/memo.h"
#include "kernel/report.h"
#include "kernel/request.h"
#include "lookup.h"
#include "offsets.h"
#include "send.h"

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

#define AS_A_MESSAGE (KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_RESOLVE)

static const struct kobjc_table *table_of(Class cls)
{
	return __atomic_load_n(&cls->table, __ATOMIC_ACQUIRE);
}

/* A class is given a table only once it is initialized. */
static bool has_table(Class cls)
{
	return table_of(cls) != &_objc_empty_cache;
}

/* Returns whether @table has the answer, which is NULL for "forward". */
static bool probe(const struct kobjc_table *table, uintptr_t key, IMP *imp)
{
	const struct kobjc_bucket *bucket;
	uint64_t selector;

	for (uintptr_t at = key;; at += sizeof(*bucket)) {
		bucket = &table->buckets[(at & table->mask) / sizeof(*bucket)];
		selector = __atomic_load_n(&bucket->selector, __ATOMIC_ACQUIRE);
		if (!selector)
			return false;
		if (selector == key)
			break;
	}

	*imp = (IMP)__atomic_load_n(&bucket->imp, __ATOMIC_RELAXED);
	if (*imp == kobjc_miss_marker)
		return false;
	if (*imp == kobjc_forward_marker)
		*imp = NULL;
	return true;
}

static bool probe_private(Class cls, uintptr_t key, IMP *imp)
{
	const struct kobjc_table *table = kobjc_private_table(cls);

	return table && probe(table, key, imp);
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
	if (reply->private_table)
		kobjc_keep_private_table(cls,
					 kobjc_pointer(reply->private_table));
}

static void die_of(int error, const struct kobjc_lookup *request)
{
	void *culprit = kobjc_pointer(request->header.culprit);
	SEL sel = kobjc_pointer(request->selector);

	if (error == -ENOENT && request->header.culprit == request->cls)
		kobjc_fatal(
			"cannot look up %s: %p is not a class; is the receiver a freed object, or no object at all?",
			sel_getName(sel), culprit);
	if (error == -EOWNERDEAD)
		kobjc_fatal(
			"cannot send %s: +[%s initialize] was running on another thread when the process forked",
			sel_getName(sel), class_getName(culprit));
	kobjc_die_on(error, &request->header, "look up a method");
}

static void call_resolver(const struct kobjc_lookup *reply)
{
	BOOL (*send)(id receiver, SEL resolver, SEL wanted) =
		(void *)objc_msgSend;

	send(kobjc_pointer(reply->receiver),
	     kobjc_pointer(reply->call_selector),
	     kobjc_pointer(reply->selector));
}

/*
 * A signal handler must not wait for a fork: it may have interrupted malloc(),
 * whose locks the fork takes next. An IMP means the same in the child, so it is
 * used at once, and the rest of the reply is done without.
 */
static bool passes_gate(const struct kobjc_lookup *reply)
{
	if (reply->action != KOBJC_ACTION_INITIALIZE &&
	    !(reply->header.flags & KOBJC_LOOKUP_METHOD))
		return kobjc_gate_is_open();
	kobjc_gate_pass();
	return true;
}

void kobjc_lookup(struct kobjc_lookup *request)
{
	for (;;) {
		int error = kobjc_request(LOOKUP, request);

		/* No class has a method for what is not a selector. */
		if (error == -ENOMSG) {
			request->action = KOBJC_ACTION_FORWARD;
			return;
		}
		if (error)
			die_of(error, request);
		if (passes_gate(request))
			take_reply(request);

		if (request->action == KOBJC_ACTION_INITIALIZE)
			kobjc_call_initialize(request);
		else if (request->action == KOBJC_ACTION_RESOLVE)
			call_resolver(request);
		else if (request->action == KOBJC_ACTION_WAIT)
			kobjc_wait_for_initialize(kobjc_pointer(request->cls));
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

IMP kobjc_miss(struct kobjc_message *message, bool stret, Class cls)
{
	SEL sel = message->selector;
	int saved_errno = errno;
	IMP imp;

	if (!probe_private(cls, (uintptr_t)sel, &imp))
		imp = ask(cls, sel, AS_A_MESSAGE);

	errno = saved_errno;
	if (imp)
		return imp;
	return stret ? _objc_msgForward_stret : _objc_msgForward;
}

/* For the answers that the kernel does not cache. */
static IMP recall_or_ask(Class cls, SEL sel, uint32_t flags, uintptr_t key)
{
	/* Once the class has a table, ask again, so that it gets the answer. */
	uintptr_t words[] = { (uintptr_t)cls, (uintptr_t)sel, flags,
			      has_table(cls) };
	struct kobjc_question question = { KOBJC_MEMO_IMP, words, sizeof(words),
					   0 };
	void *answer;
	IMP cached;

	if (kobjc_recall(&question, &answer))
		return (IMP)answer;

	answer = (void *)ask(cls, sel, flags);
	if (!probe(table_of(cls), key, &cached))
		kobjc_remember(&question, answer);
	return (IMP)answer;
}

IMP kobjc_find_imp(Class cls, SEL sel, uint32_t flags)
{
	uintptr_t key = (uintptr_t)sel;
	IMP imp;

	if (flags & KOBJC_LOOKUP_OWN)
		key |= KOBJC_BUCKET_OWN;
	if (probe(table_of(cls), key, &imp) || probe_private(cls, key, &imp))
		return imp;

	if (flags == AS_A_MESSAGE)
		return ask(cls, sel, flags);
	if (flags & KOBJC_LOOKUP_INITIALIZE)
		kobjc_initialize(cls);
	return recall_or_ask(cls, sel, flags & ~KOBJC_LOOKUP_INITIALIZE, key);
}

/* Every metaclass has a +initialize, so the lookup leaves it with a table. */
void kobjc_initialize(Class cls)
{
	Class meta = class_isMetaClass(cls) ? cls : cls->isa;

	if (!has_table(cls) && !has_table(meta) && !kobjc_private_table(meta))
		ask(meta, sel_registerName("initialize"), AS_A_MESSAGE);
}
