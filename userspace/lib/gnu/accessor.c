// SPDX-License-Identifier: MIT
/*
 * What synthesized property accessors call. An atomic one holds the monitor of
 * its ivar's address, which is recursive and shared with no other ivar, so the
 * program's -retain can run under it.
 */

#include <string.h>

#include "core/sidetable/monitor.h"
#include "send.h"

static struct objc_selector retain = { .name = "retain" };
static struct objc_selector release = { .name = "release" };
static struct objc_selector autorelease = { .name = "autorelease" };
static struct objc_selector copy_with_zone = { .name = "copyWithZone:" };

static const void *enter(const void *address)
{
	kobjc_monitor_enter(address);
	return address;
}

static void leave(const void *const *address)
{
	kobjc_monitor_exit(*address);
}

/* Holds the monitor of @address, unless that is null, to the end of the block. */
#define HOLD_MONITOR(name, address)             \
	__attribute__((cleanup(leave), unused)) \
	const void *(name) = enter(address)

/* The third argument is the zone, for the one method that takes any. */
static id send(id receiver, SEL sel)
{
	return objc_msg_lookup(receiver, sel)(receiver, sel, NULL);
}

static id retain_value(id *slot)
{
	HOLD_MONITOR(held, (const void *)slot);
	return send(*slot, &retain);
}

KOBJC_EXPORT id objc_getProperty(id self, SEL sel, ptrdiff_t offset,
				 BOOL atomic)
{
	id *slot = (id *)((char *)self + offset);

	(void)sel;
	if (!self)
		return NULL;
	return atomic ? send(retain_value(slot), &autorelease) : *slot;
}

static id exchange(id *slot, id value, bool atomic)
{
	id old;

	HOLD_MONITOR(held, atomic ? (const void *)slot : NULL);
	old = *slot;
	__atomic_store_n(slot, value, __ATOMIC_RELAXED);
	return old;
}

KOBJC_EXPORT void objc_setProperty(id self, SEL sel, ptrdiff_t offset, id value,
				   BOOL atomic, BOOL copy)
{
	id *slot = (id *)((char *)self + offset);

	(void)sel;
	if (!self ||
	    (!copy && __atomic_load_n(slot, __ATOMIC_RELAXED) == value))
		return;
	value = send(value, copy ? &copy_with_zone : &retain);
	send(exchange(slot, value, atomic), &release);
}

/* Holds the monitors of up to two addresses, the lower one first. */
static void copy_struct(void *to, const void *from, ptrdiff_t size,
			const void *a, const void *b)
{
	HOLD_MONITOR(first, (uintptr_t)a < (uintptr_t)b ? a : b);
	HOLD_MONITOR(second, (uintptr_t)a < (uintptr_t)b ? b : a);
	memmove(to, from, size);
}

KOBJC_EXPORT void objc_getPropertyStruct(void *to, const void *ivar,
					 ptrdiff_t size, BOOL atomic)
{
	copy_struct(to, ivar, size, atomic ? ivar : NULL, NULL);
}

KOBJC_EXPORT void objc_setPropertyStruct(void *ivar, const void *from,
					 ptrdiff_t size, BOOL atomic)
{
	copy_struct(ivar, from, size, atomic ? ivar : NULL, NULL);
}

/* Getter and setter both call this, so either address may be the ivar. */
KOBJC_EXPORT void objc_copyStruct(void *to, const void *from, ptrdiff_t size,
				  BOOL atomic)
{
	copy_struct(to, from, size, atomic ? to : NULL, atomic ? from : NULL);
}
