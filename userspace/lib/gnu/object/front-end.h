/* SPDX-License-Identifier: MIT */
/*
 * What common/object needs to know of GCC's ABI. A slot's lock is the monitor of
 * its address, which is recursive and shared with no other, so the program's
 * -retain can run under it.
 */
#ifndef KOBJC_GNU_OBJECT_FRONT_END_H
#define KOBJC_GNU_OBJECT_FRONT_END_H

#include "common/object/monitor.h"
#include "gnu/class/selector.h"
#include "gnu/send/send.h"

#define KOBJC_SETTER_SKIPS_SAME_VALUE true
#define KOBJC_MUTATION_IS_FATAL true

#define kobjc_is_tagged(obj) false

KOBJC_EXPORT const char *object_getClassName(id object);

/* The third argument is the zone, for the methods that take one. */
static inline id kobjc_send(id obj, enum kobjc_own_selector which)
{
	SEL sel = &kobjc_own_selectors[which];

	return objc_msg_lookup(obj, sel)(obj, sel, NULL);
}

#define kobjc_retain(obj) kobjc_send(obj, KOBJC_SEL_RETAIN)
#define kobjc_release(obj) kobjc_send(obj, KOBJC_SEL_RELEASE)
#define kobjc_return_object(obj, caller) kobjc_send(obj, KOBJC_SEL_AUTORELEASE)
#define kobjc_copy(obj, is_mutable) \
	kobjc_send(obj, (is_mutable) ? KOBJC_SEL_MUTABLE_COPY : KOBJC_SEL_COPY)

static inline void *kobjc_lock_slot(const void *slot)
{
	kobjc_monitor_enter(slot);
	return (void *)slot;
}

#define kobjc_lock_slots kobjc_monitors_enter
#define kobjc_unlock_slots kobjc_monitors_exit

id kobjc_retain_and_unlock(void *lock, id obj);

static inline void kobjc_unlock_and_release(void *lock, id obj)
{
	kobjc_monitor_exit(lock);
	kobjc_release(obj);
}

#endif /* KOBJC_GNU_OBJECT_FRONT_END_H */
