// SPDX-License-Identifier: MIT
/* Classes whose isa has been replaced. The kernel goes on pairing the two. */
#include "metaclass.h"

#include "core/base/lock.h"
#include "core/base/dict.h"

/* From each to its own metaclass, under kobjc_tree_lock. */
static struct kobjc_dict displaced;

Class kobjc_own_metaclass(Class cls)
{
	KOBJC_HOLD(kobjc_tree_lock);
	return kobjc_dict_get(&displaced, cls) ?: cls->isa;
}

Class kobjc_set_metaclass(Class cls, Class meta)
{
	Class own;

	KOBJC_HOLD(kobjc_tree_lock);
	own = kobjc_dict_get(&displaced, cls) ?: cls->isa;
	kobjc_dict_set(&displaced, cls, meta == own ? NULL : own);
	return __atomic_exchange_n(&cls->isa, meta, __ATOMIC_ACQ_REL);
}
