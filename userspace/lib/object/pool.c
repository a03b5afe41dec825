// SPDX-License-Identifier: MIT
/*
 * Autorelease pools, and the handshake that keeps return values out of them.
 *
 * A thread's pools are one stack of objects. A pool's token is its depth in
 * that stack, so an empty pool stores nothing.
 */
#include "pool.h"

#include <stdlib.h>

#include <objc/objc-arc.h>

#include "kernel/report.h"
#include "shadow/shadow.h"
#include "shadow/thread.h"

#define FIRST_CAPACITY 64
/* A stack up to this size is kept for the thread's next burst. */
#define KEPT_CAPACITY (128UL * 1024)

static __thread struct {
	id *objects;
	size_t count;
	size_t capacity;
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
	if (!stack.capacity)
		kobjc_at_thread_exit(KOBJC_DRAIN_POOLS, drain_thread_pools);
	resize(stack.capacity * 2 ?: FIRST_CAPACITY);
}

id _objc_rootAutorelease(id obj)
{
	if (kobjc_unlikely(stack.count == stack.capacity))
		grow();
	stack.objects[stack.count++] = obj;
	return obj;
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

/* A -dealloc may add to the stack, and so move it, at every step. */
static void drain_to(size_t depth)
{
	for (withdraw_offer(); stack.count > depth; withdraw_offer())
		objc_release(stack.objects[--stack.count]);
}

void *objc_autoreleasePoolPush(void)
{
	withdraw_offer();
	return (void *)(stack.count + 1);
}

void objc_autoreleasePoolPop(void *pool)
{
	size_t depth = (uintptr_t)pool - 1;

	if (kobjc_unlikely(depth > stack.count))
		kobjc_fatal("autorelease pool %p is not open on this thread",
			    pool);
	if (kobjc_unlikely(stack.capacity > KEPT_CAPACITY) &&
	    stack.count < stack.capacity / 4)
		resize(stack.capacity / 2);
	drain_to(depth);
}

static void drain_thread_pools(void)
{
	drain_to(0);
	free(stack.objects);
	stack.objects = NULL;
	stack.capacity = 0;
}

/*
 * A caller that wants the reference goes on with "mov %rax, %rdi" and a call.
 * Returns the address after that call, or NULL for any other code. Where the
 * call leads is not asked, as a PLT entry may not be bound yet: the function
 * it reaches proves itself by having that return address.
 */
static const void *claimant_after(const uint8_t *code)
{
	if (code[0] != 0x48 || code[1] != 0x89 || code[2] != 0xc7)
		return NULL;
	code += 3;
	if (code[0] == 0xe8)
		return code + 5;
	/* Through the GOT, and what the linker may relax that to. */
	if ((code[0] == 0xff && code[1] == 0x15) ||
	    (code[0] == 0x67 && code[1] == 0xe8))
		return code + 6;
	return NULL;
}

id kobjc_return_object(id obj, const void *caller)
{
	const void *claimant = claimant_after(caller);

	if (!claimant || !obj)
		return objc_autorelease(obj);
	/* The thread's end must find an offer too. */
	if (kobjc_unlikely(!stack.capacity))
		grow();
	withdraw_offer();
	stack.offered = obj;
	stack.claimant = claimant;
	return obj;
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
	return kobjc_return_object(objc_retain(obj),
				   __builtin_return_address(0));
}

id objc_retainAutoreleasedReturnValue(id obj)
{
	return claim(obj, __builtin_return_address(0)) ? obj : objc_retain(obj);
}

id objc_unsafeClaimAutoreleasedReturnValue(id obj)
{
	if (claim(obj, __builtin_return_address(0)))
		objc_release(obj);
	return obj;
}
