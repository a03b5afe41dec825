/* SPDX-License-Identifier: MIT */
/* What common/object needs to know of Apple's ABI. A slot's lock is its stripe. */
#ifndef KOBJC_APPLE_OBJECT_FRONT_END_H
#define KOBJC_APPLE_OBJECT_FRONT_END_H

#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include "pool.h"
#include "stripe.h"
#include "strong.h"

#define KOBJC_SETTER_SKIPS_SAME_VALUE false
#define KOBJC_MUTATION_IS_FATAL false

#define kobjc_lock_slot kobjc_lock_stripe
#define kobjc_lock_slots kobjc_lock_stripes
#define kobjc_unlock_slots kobjc_unlock_stripes

id kobjc_copy(id obj, bool is_mutable);

#endif /* KOBJC_APPLE_OBJECT_FRONT_END_H */
