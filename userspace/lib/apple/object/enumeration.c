// SPDX-License-Identifier: MIT
/* What a for-in loop calls when its collection changes under it. */
#include <objc/runtime.h>

#include "core/base/report.h"

static void (*mutation_handler)(id);

void objc_setEnumerationMutationHandler(void (*handler)(id))
{
	__atomic_store_n(&mutation_handler, handler, __ATOMIC_RELEASE);
}

void objc_enumerationMutation(id collection)
{
	void (*handler)(id) =
		__atomic_load_n(&mutation_handler, __ATOMIC_ACQUIRE);

	if (!handler)
		kobjc_fatal("%s %p was mutated while being enumerated",
			    object_getClassName(collection),
			    (void *)collection);
	handler(collection);
}
