// SPDX-License-Identifier: MIT
/* Having the kernel search for a method, in terms that suit either ABI. */

#include <errno.h>

#include "core/base/report.h"
#include "core/kernel/device.h"
#include "core/kernel/gate.h"
#include "core/kernel/memo.h"
#include "core/kernel/request.h"
#include "core/kernel/selector.h"
#include "initialize.h"
#include "offer.h"
#include "probe.h"
#include "search.h"

static void die_of(int error, const struct kobjc_lookup *request)
{
	void *culprit = kobjc_pointer(request->header.culprit);
	const char *name = kobjc_pointer(request->selector);

	if (error == -ENOENT && request->header.culprit == request->cls)
		kobjc_fatal(
			"cannot look up %s: %p is not a class; is the receiver a freed object, or no object at all?",
			name, culprit);
	if (error == -EOWNERDEAD)
		kobjc_fatal(
			"cannot send %s: +[%s initialize] was running on another thread when the process forked",
			name, kobjc_front_end.class_name(culprit));
	kobjc_die_on(error, &request->header, "look up a method");
}

/*
 * A signal handler must not wait for a fork: it may have interrupted malloc(),
 * whose locks the fork takes next. An IMP means the same in the child, and so
 * does a Method of a class that was in use before. They are used at once, and
 * the rest of the reply is done without.
 */
static bool passes_gate(const struct kobjc_lookup *reply)
{
	if (reply->action != KOBJC_ACTION_INITIALIZE &&
	    (!reply->method || reply->table))
		return kobjc_gate_is_open();
	kobjc_gate_pass();
	return true;
}

static bool ask_kernel(struct kobjc_lookup *request)
{
	void *cls = kobjc_pointer(request->cls);

	for (;;) {
		void *ended = kobjc_pointer(request->initialized);
		int error = kobjc_request(LOOKUP, request);

		if (ended)
			kobjc_end_private_tables(ended);
		/* No class has a method for what is not a selector. */
		if (error == -ENOMSG) {
			request->action = KOBJC_ACTION_FORWARD;
			return false;
		}
		if (error)
			die_of(error, request);
		if (request->action != KOBJC_ACTION_WAIT)
			break;
		kobjc_wait_for_initialize(cls);
	}

	if (!passes_gate(request))
		return false;
	/* Those for a +initialize have to wait until it has begun. */
	if (request->action != KOBJC_ACTION_INITIALIZE)
		kobjc_take_offers(request);
	return true;
}

/*
 * The kernel learns the name of a method when it realizes the class, which may
 * be during this lookup. So a name that it lacks is looked for again afterwards.
 */
static bool ask_about_kept(struct kobjc_lookup *request)
{
	const uint32_t flags = request->header.flags;
	const uint32_t resolvers_tried = request->resolvers_tried;
	const char *kept = kobjc_pointer(request->selector);
	uint64_t sel = kobjc_selector_in_kernel(kept);
	bool may_store = false;

	if (!sel) {
		/* A cached failure would deny the resolvers their turn. */
		request->header.flags |= KOBJC_LOOKUP_METHOD;
		request->selector = kobjc_unknown_selector;
		may_store = ask_kernel(request);
		request->header.flags = flags;
		if (request->action != KOBJC_ACTION_INITIALIZE)
			sel = kobjc_selector_in_kernel(kept);
	}
	if (sel) {
		request->selector = sel;
		request->resolvers_tried = resolvers_tried;
		may_store = ask_kernel(request);
	}
	request->selector = kobjc_address(kept);
	return may_store;
}

static bool ask(struct kobjc_lookup *request)
{
	return kobjc_selector_is_kept(kobjc_pointer(request->selector)) ?
		       ask_about_kept(request) :
		       ask_kernel(request);
}

uintptr_t kobjc_subject_of(const void *sel)
{
	return kobjc_selector_is_kept(sel) ? KOBJC_CHANGED_ALL : (uintptr_t)sel;
}

/* Whether the answer holds for every thread, and yet will never be in the table. */
static bool is_left_out_of_table(const struct kobjc_lookup *reply)
{
	bool own = reply->header.flags & KOBJC_LOOKUP_OWN;
	uintptr_t key = reply->selector | (own ? KOBJC_BUCKET_OWN : 0), imp;

	if (!reply->table || reply->header.status & ~KOBJC_STATUS_NOTICES)
		return false;
	if (reply->action == KOBJC_ACTION_FOUND)
		return kobjc_selector_is_kept(kobjc_pointer(reply->selector));
	return reply->action == KOBJC_ACTION_FORWARD &&
	       !kobjc_probe_answer(kobjc_pointer(reply->table), key, &imp);
}

/* No table has a kept selector, and one has only so many failures. */
static bool ask_for_imp(struct kobjc_lookup *request)
{
	uint64_t key[] = { request->cls, request->selector,
			   request->header.flags &
				   (KOBJC_LOOKUP_OWN | KOBJC_LOOKUP_RESOLVE) };
	struct kobjc_memo_query query = { KOBJC_MEMO_UNCACHED, key, sizeof(key),
					  0 };
	void *imp;

	if (kobjc_memo_get_about(
		    &query, request->cls,
		    kobjc_subject_of(kobjc_pointer(request->selector)), &imp) &&
	    !request->initialized) {
		request->action = imp ? KOBJC_ACTION_FOUND :
					KOBJC_ACTION_FORWARD;
		request->imp = kobjc_address(imp);
		return false;
	}
	if (!ask(request))
		return false;
	if (is_left_out_of_table(request))
		kobjc_memo_put(&query, kobjc_pointer(request->imp));
	return true;
}

/*
 * A reply about a Method fits in a word: an aligned address, and in its low bits
 * either of the values of resolvers_tried, or one of these.
 */
enum { NO_METHOD, FOUND = KOBJC_RESOLVERS_ALL + 1, KIND_MASK = FOUND };

/* By resolvers_tried. A selector never moves. */
static uint64_t resolvers[KOBJC_RESOLVERS_ALL + 1];

static uintptr_t pack(const struct kobjc_lookup *reply)
{
	if (reply->action == KOBJC_ACTION_FOUND)
		return reply->method | FOUND;
	if (reply->action == KOBJC_ACTION_FORWARD)
		return NO_METHOD;
	__atomic_store_n(&resolvers[reply->resolvers_tried],
			 reply->call_selector, __ATOMIC_RELAXED);
	return reply->receiver | reply->resolvers_tried;
}

static void unpack(struct kobjc_lookup *reply, uintptr_t word)
{
	uint32_t kind = word & KIND_MASK;

	reply->method = kind == FOUND ? word - kind : 0;
	if (kind == FOUND || kind == NO_METHOD) {
		reply->action = kind == FOUND ? KOBJC_ACTION_FOUND :
						KOBJC_ACTION_FORWARD;
		return;
	}
	reply->action = KOBJC_ACTION_RESOLVE;
	reply->receiver = word - kind;
	reply->call_selector =
		__atomic_load_n(&resolvers[kind], __ATOMIC_RELAXED);
	reply->resolvers_tried = kind;
}

/* Each step is memoized by itself, so that a failure still asks the resolvers. */
static bool ask_for_method(struct kobjc_lookup *request)
{
	uint64_t key[] = { request->cls, request->selector,
			   request->resolvers_tried };
	struct kobjc_memo_query query = {
		.memo = KOBJC_MEMO_METHOD,
		.key = key,
		.key_size = sizeof(key),
	};
	void *word;

	if (kobjc_memo_get_about(
		    &query, request->cls,
		    kobjc_subject_of(kobjc_pointer(request->selector)),
		    &word)) {
		unpack(request, (uintptr_t)word);
		return false;
	}
	if (!ask(request))
		return false;
	kobjc_memo_put(&query, kobjc_pointer(pack(request)));
	return true;
}

bool kobjc_search(struct kobjc_lookup *request)
{
	if (request->header.flags & KOBJC_LOOKUP_METHOD)
		return ask_for_method(request);
	return ask_for_imp(request);
}
