/* SPDX-License-Identifier: MIT */
/*
 * The locks behind weak references, associations and atomic properties, chosen
 * by address. A thread holds one, or two in address order. Meanwhile it may
 * allocate, but sends no message and asks nothing of the kernel module.
 *
 * Yet a reader must retain what it finds before a writer can free it, and
 * -retain may be the program's code. So the reader leaves a loan on the stripe
 * and unlocks. A writer that would release a lent object leaves the release to
 * the borrower; the end of a weakly referenced object waits for the loan.
 */
#ifndef KOBJC_APPLE_OBJECT_STRIPE_H
#define KOBJC_APPLE_OBJECT_STRIPE_H

#include <pthread.h>

#include <objc/objc.h>

#include "core/base/dict.h"
#include "core/sidetable/sidetable.h"

struct kobjc_stripe {
	/* Guards the rest, and the slots whose address chose this stripe. */
	pthread_mutex_t lock;
	struct kobjc_loan *loans;
	pthread_cond_t loan_ended;
	/* From an object to its extras, unless its header leads to them. */
	struct kobjc_dict extras;
} __attribute__((aligned(64)));

/* Lives on the borrower's stack. */
struct kobjc_loan {
	struct kobjc_loan *next;
	struct kobjc_stripe *stripe;
	pthread_t borrower;
	id obj;
	size_t releases_owed;
};

extern KOBJC_HIDDEN struct kobjc_stripe kobjc_stripes[];
extern KOBJC_HIDDEN size_t kobjc_stripe_mask;

static inline struct kobjc_stripe *kobjc_stripe_of(const void *address)
{
	uint64_t hash = kobjc_hash_address((void *)kobjc_untagged(address));

	return &kobjc_stripes[hash >> 58 & kobjc_stripe_mask];
}

static inline struct kobjc_stripe *kobjc_lock_stripe(const void *address)
{
	struct kobjc_stripe *stripe = kobjc_stripe_of(address);

	pthread_mutex_lock(&stripe->lock);
	return stripe;
}

static inline void kobjc_unlock_stripe(struct kobjc_stripe *stripe)
{
	pthread_mutex_unlock(&stripe->lock);
}

void kobjc_guard_stripes_across_fork(void);

/* The stripes of two addresses, which may be one stripe. */
void kobjc_lock_stripes(const void *first, const void *second);
void kobjc_unlock_stripes(const void *first, const void *second);

/*
 * Trades the lock on @stripe for a loan of @obj, and returns what @use makes
 * of it. The loan ends however @use does.
 */
id kobjc_borrow_and_unlock(struct kobjc_stripe *stripe, id obj, id (*use)(id));

/* For @obj, or nil, just read from a slot that @stripe guards. */
id kobjc_retain_and_unlock(struct kobjc_stripe *stripe, id obj);

/* For @obj, or nil, just replaced in a slot that @stripe guards. */
void kobjc_unlock_and_release(struct kobjc_stripe *stripe, id obj);

/* With @stripe locked: true if a borrower of @obj will make the release. */
bool kobjc_defer_release(struct kobjc_stripe *stripe, id obj);

/* With @stripe locked: waits for other threads' loans of @obj to end. */
void kobjc_await_loans(struct kobjc_stripe *stripe, id obj);

#endif /* KOBJC_APPLE_OBJECT_STRIPE_H */
