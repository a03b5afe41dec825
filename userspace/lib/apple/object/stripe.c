// SPDX-License-Identifier: MIT
/* The striped locks, their loans, and their state across fork(). */
#include "stripe.h"

#include <objc/objc-arc.h>
#include <sys/single_threaded.h>

#include "core/base/report.h"
#include "core/base/sanitizer.h"

/* A power of two up to 64. Tests set 1, so that any nesting deadlocks. */
#ifndef KOBJC_STRIPES
#define KOBJC_STRIPES 64
#endif

/* glibc's initializers for a mutex and a condition are all zeroes. */
struct kobjc_stripe kobjc_stripes[KOBJC_STRIPES];
size_t kobjc_stripe_mask = KOBJC_STRIPES - 1;

void kobjc_lock_stripes(const void *first, const void *second)
{
	struct kobjc_stripe *a = kobjc_stripe_of(first);
	struct kobjc_stripe *b = kobjc_stripe_of(second);

	pthread_mutex_lock(a < b ? &a->lock : &b->lock);
	if (a != b)
		pthread_mutex_lock(a < b ? &b->lock : &a->lock);
}

void kobjc_unlock_stripes(const void *first, const void *second)
{
	kobjc_unlock_stripe(kobjc_stripe_of(first));
	if (kobjc_stripe_of(first) != kobjc_stripe_of(second))
		kobjc_unlock_stripe(kobjc_stripe_of(second));
}

static bool is_loan_of(const struct kobjc_loan *loan, id obj)
{
	return kobjc_untagged(loan->obj) == kobjc_untagged(obj);
}

static struct kobjc_loan *find_loan(struct kobjc_loan *loan, id obj)
{
	while (loan && !is_loan_of(loan, obj))
		loan = loan->next;
	return loan;
}

static void end_loan(struct kobjc_loan *loan)
{
	struct kobjc_stripe *stripe = loan->stripe;
	struct kobjc_loan **link = &stripe->loans;
	struct kobjc_loan *heir;

	pthread_mutex_lock(&stripe->lock);
	while (*link != loan)
		link = &(*link)->next;
	*link = loan->next;
	/* The list is newest first, and only older loans can need the debt. */
	heir = find_loan(loan->next, loan->obj);
	if (heir) {
		heir->releases_owed += loan->releases_owed;
		loan->releases_owed = 0;
	}
	pthread_cond_broadcast(&stripe->loan_ended);
	kobjc_unlock_stripe(stripe);
	while (loan->releases_owed--)
		objc_release(loan->obj);
}

id kobjc_borrow_and_unlock(struct kobjc_stripe *stripe, id obj, id (*use)(id))
{
	struct kobjc_loan loan __attribute__((cleanup(end_loan))) = {
		.next = stripe->loans,
		.stripe = stripe,
		.borrower = pthread_self(),
		.obj = obj,
	};

	stripe->loans = &loan;
	kobjc_unlock_stripe(stripe);
	return use(obj);
}

bool kobjc_defer_release(struct kobjc_stripe *stripe, id obj)
{
	struct kobjc_loan *loan = find_loan(stripe->loans, obj);

	if (loan)
		loan->releases_owed++;
	return loan;
}

void kobjc_unlock_and_release(struct kobjc_stripe *stripe, id obj)
{
	bool deferred = kobjc_defer_release(stripe, obj);

	kobjc_unlock_stripe(stripe);
	if (!deferred)
		objc_release(obj);
}

static bool lent_to_another_thread(struct kobjc_stripe *stripe, id obj)
{
	for (struct kobjc_loan *loan = stripe->loans; loan; loan = loan->next)
		if (is_loan_of(loan, obj) &&
		    !pthread_equal(loan->borrower, pthread_self()))
			return true;
	return false;
}

void kobjc_await_loans(struct kobjc_stripe *stripe, id obj)
{
	while (lent_to_another_thread(stripe, obj)) {
		int state;

		/* A release is no cancellation point. */
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
		pthread_cond_wait(&stripe->loan_ended, &stripe->lock);
		pthread_setcancelstate(state, NULL);
	}
}

/*
 * With no other thread there is nothing to keep out, and each page that a fork
 * handler writes to is copied in both processes.
 */
static __thread bool forks_alone;

static void lock_all(void)
{
	forks_alone = __libc_single_threaded;
	if (forks_alone)
		return;
	for (size_t i = 0; i <= kobjc_stripe_mask; i++)
		pthread_mutex_lock(&kobjc_stripes[i].lock);
}

static void unlock_all(void)
{
	if (forks_alone)
		return;
	for (size_t i = 0; i <= kobjc_stripe_mask; i++)
		kobjc_unlock_stripe(&kobjc_stripes[i]);
}

/* The other threads are gone, and with them their loans and their waits. */
static void unlock_all_in_child(void)
{
	if (forks_alone)
		return;
	for (size_t i = 0; i <= kobjc_stripe_mask; i++) {
		struct kobjc_loan **link = &kobjc_stripes[i].loans;

		while (*link) {
			if (pthread_equal((*link)->borrower, pthread_self()))
				link = &(*link)->next;
			else
				*link = (*link)->next;
		}
		pthread_cond_init(&kobjc_stripes[i].loan_ended, NULL);
	}
	unlock_all();
}

void kobjc_guard_stripes_across_fork(void)
{
	/* A fork takes them all, and ThreadSanitizer fails at 64 held locks. */
	if (kobjc_has_tsan())
		kobjc_stripe_mask /= 2;
	if (pthread_atfork(lock_all, unlock_all, unlock_all_in_child))
		kobjc_fatal("out of memory for a fork handler");
}
