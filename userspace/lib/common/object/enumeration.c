// SPDX-License-Identifier: MIT
/* What a for-in loop calls when its collection changes under it. */
#include "core/base/report.h"
#include "object/front-end.h"

static void (*mutation_handler)(id);

KOBJC_EXPORT void objc_setEnumerationMutationHandler(void (*handler)(id))
{
	__atomic_store_n(&mutation_handler, handler, __ATOMIC_RELEASE);
}

KOBJC_EXPORT void objc_enumerationMutation(id collection)
{
	void (*handler)(id) =
		__atomic_load_n(&mutation_handler, __ATOMIC_ACQUIRE);

	if (handler)
		handler(collection);
	if (!handler || KOBJC_MUTATION_IS_FATAL)
		kobjc_fatal("%s %p was mutated while being enumerated",
			    object_getClassName(collection),
			    (void *)collection);
}
