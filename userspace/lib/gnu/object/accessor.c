// SPDX-License-Identifier: MIT
/* The property accessors that only GCC's ABI has. */

#include <string.h>

#include "front-end.h"

static void unlock(void *const *lock)
{
	kobjc_monitor_exit(*lock);
}

id kobjc_retain_and_unlock(void *lock, id obj)
{
	__attribute__((cleanup(unlock), unused)) void *held = lock;

	return kobjc_retain(obj);
}

/* @ivar is NULL unless the property is atomic. */
static void copy_struct(void *to, const void *from, ptrdiff_t size,
			const void *ivar)
{
	kobjc_monitor_enter(ivar);
	memmove(to, from, size);
	kobjc_monitor_exit(ivar);
}

KOBJC_EXPORT void objc_getPropertyStruct(void *to, const void *ivar,
					 ptrdiff_t size, BOOL atomic)
{
	copy_struct(to, ivar, size, atomic ? ivar : NULL);
}

KOBJC_EXPORT void objc_setPropertyStruct(void *ivar, const void *from,
					 ptrdiff_t size, BOOL atomic)
{
	copy_struct(ivar, from, size, atomic ? ivar : NULL);
}
