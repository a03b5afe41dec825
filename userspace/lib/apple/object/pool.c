// SPDX-License-Identifier: MIT
/*
 * Autorelease pools, and the handshake that keeps return values out of them.
 *
 * A thread's pools are one stack of objects, in which each pool starts with its
 * own token. A token is odd, unlike an object, and holds its index in the stack
 * and a serial number. So a pool is open only while its token is still there.
 */
#include "pool.h"

#include <stdlib.h>

#include <objc/objc-arc.h>

#include "arch/cpu.h"
#include "core/base/report.h"
#include "core/sidetable/thread.h"
#include "strong.h"

#define FIRST_CAPACITY 64
/* A stack up to this size is kept for the thread's next burst. */
#define KEPT_CAPACITY (128UL * 1024)

#define TOKEN_TAG 1UL
#define TOKEN_SERIAL_ONE (1UL << 36)
/* Keeps the serial numbers of threads apart. */
#define THREAD_SERIAL_STEP (0x9e3779bUL * TOKEN_SERIAL_ONE)

static __thread struct {
	id *objects;
	size_t count;
	size_t capacity;
	uintptr_t serial;
	/* A reference on offer to the call that returns to @claimant. */
	id offered;
	const void *claimant;
} stack;

static void resize(size_t capacity)
{
	stack.objects =
		kobjc_must(reallocarray(stack.objects, capacity, sizeof(id)));
	stack.capacity = capacity;
}

static void drain_thread_pools(void);

__attribute__((cold, noinline)) static void grow(void)
{
	static uintptr_t first_serial;

	if (!stack.capacity) {
		kobjc_at_thread_exit(KOBJC_DRAIN_POOLS, drain_thread_pools);
		stack.serial = __atomic_add_fetch(
			&first_serial, THREAD_SERIAL_STEP, __ATOMIC_RELAXED);
	}
	resize(stack.capacity * 2 ?: FIRST_CAPACITY);
}

static void make_room(void)
{
	if (kobjc_unlikely(stack.count == stack.capacity))
		grow();
}

static inline id push(id entry)
{
	stack.objects[stack.count++] = entry;
	return entry;
}

/* The pool would outlast an object that is being deallocated. */
__attribute__((noinline)) static id autorelease_any_object(id obj)
{
	if (kobjc_is_tagged(obj) || kobjc_is_deallocating(obj))
		return obj;
	make_room();
	return push(obj);
}

id _objc_rootAutorelease(id obj)
{
	if (kobjc_likely(stack.count < stack.capacity &&
			 kobjc_is_plainly_alive(obj)))
		return push(obj);
	return autorelease_any_object(obj);
}

/* An offer that nobody took goes to the pool that it was made in. */
static void withdraw_offer(void)
{
	while (kobjc_unlikely(stack.offered)) {
		id obj = stack.offered;

		stack.offered = nil;
		objc_autorelease(obj);
	}
}

size_t kobjc_pool_depth(void)
{
	withdraw_offer();
	return stack.count;
}

size_t kobjc_pool_count(id obj)
{
	size_t count = 0;

	for (size_t i = kobjc_pool_depth(); i--;)
		count += obj ? stack.objects[i] == obj :
			       !((uintptr_t)stack.objects[i] & TOKEN_TAG);
	return count;
}

/* A -dealloc may add to the stack, and so move it, at every step. */
void kobjc_pool_drain_to(size_t depth)
{
	if (kobjc_unlikely(stack.capacity > KEPT_CAPACITY) &&
	    stack.count < stack.capacity / 4)
		resize(stack.capacity / 2);
	for (withdraw_offer(); stack.count > depth; withdraw_offer()) {
		id entry = stack.objects[--stack.count];

		if (!((uintptr_t)entry & TOKEN_TAG))
			kobjc_release(entry);
	}
}

void *objc_autoreleasePoolPush(void)
{
	id token;

	withdraw_offer();
	make_room();
	stack.serial += TOKEN_SERIAL_ONE;
	token = (id)(stack.serial | stack.count << 1 | TOKEN_TAG);
	return push(token);
}

void objc_autoreleasePoolPop(void *pool)
{
	size_t depth = (uintptr_t)pool % TOKEN_SERIAL_ONE >> 1;

	if (kobjc_unlikely(depth >= stack.count ||
			   stack.objects[depth] != pool))
		kobjc_fatal("autorelease pool %p is not open on this thread",
			    pool);
	kobjc_pool_drain_to(depth);
}

static void drain_thread_pools(void)
{
	kobjc_pool_drain_to(0);
	free(stack.objects);
	stack.objects = NULL;
	stack.capacity = 0;
}

static inline id offer(id obj, const void *claimant)
{
	stack.offered = obj;
	stack.claimant = claimant;
	return obj;
}

__attribute__((noinline)) static id return_any_object(id obj,
						      const void *claimant)
{
	/* An offer that nobody takes would outlast its object too. */
	if (!claimant || kobjc_is_deallocating(obj))
		return objc_autorelease(obj);
	/* The thread's end must find an offer too. */
	if (!stack.capacity)
		grow();
	withdraw_offer();
	return offer(obj, claimant);
}

/*
 * Where the claimant's call leads is not asked, as a PLT entry may not be bound
 * yet: the function it reaches proves itself by having that return address.
 */
id kobjc_return_object(id obj, const void *caller)
{
	const void *claimant;

	if (kobjc_is_uncounted(obj))
		return obj;
	claimant = kobjc_claimant_after(caller);
	if (kobjc_likely(claimant && stack.capacity && !stack.offered &&
			 kobjc_is_plainly_alive(obj)))
		return offer(obj, claimant);
	return return_any_object(obj, claimant);
}

static bool claim(id obj, const void *caller)
{
	if (stack.offered != obj || stack.claimant != caller)
		return false;
	stack.offered = nil;
	return true;
}

id objc_autoreleaseReturnValue(id obj)
{
	return kobjc_return_object(obj, __builtin_return_address(0));
}

id objc_retainAutoreleaseReturnValue(id obj)
{
	return kobjc_return_object(kobjc_retain(obj),
				   __builtin_return_address(0));
}

id objc_retainAutoreleasedReturnValue(id obj)
{
	return claim(obj, __builtin_return_address(0)) ? obj :
							 kobjc_retain(obj);
}

id objc_unsafeClaimAutoreleasedReturnValue(id obj)
{
	if (claim(obj, __builtin_return_address(0)))
		objc_release(obj);
	return obj;
}
