/* SPDX-License-Identifier: MIT */
/*
 * A tagged pointer is an object that has no memory. Its top bit is set, so that
 * the probes in programs leave it to the library. Its low three bits, which are
 * not all zero, choose its class.
 */
#ifndef KOBJC_APPLE_ABI_TAGGED_H
#define KOBJC_APPLE_ABI_TAGGED_H

#define KOBJC_TAG_MASK 7

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stdint.h>

#include <objc/objc.h>

/* Foundation fills it in, before it makes a pointer with that tag. */
OBJC_EXPORT Class _objc_tagged_classes[KOBJC_TAG_MASK + 1];

/* Where the CPU ignores the top byte, a real address can have the top bit too. */
static inline bool kobjc_is_tagged(const void *obj)
{
	return (intptr_t)obj < 0 && (uintptr_t)obj & KOBJC_TAG_MASK;
}

/* For an object that is not tagged. */
static inline Class kobjc_stored_isa(const void *obj)
{
	return (Class)__atomic_load_n((void *const *)obj, __ATOMIC_RELAXED);
}

/* @obj is not nil. */
static inline Class kobjc_isa(const void *obj)
{
	if (__builtin_expect(kobjc_is_tagged(obj), 0))
		return _objc_tagged_classes[(uintptr_t)obj & KOBJC_TAG_MASK];
	return kobjc_stored_isa(obj);
}

#endif /* __ASSEMBLER__ */
#endif /* KOBJC_APPLE_ABI_TAGGED_H */
