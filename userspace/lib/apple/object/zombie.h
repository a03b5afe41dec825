/* SPDX-License-Identifier: MIT */
/* The classes of freed objects, as Apple's ABI lays them out. */
#ifndef KOBJC_APPLE_OBJECT_ZOMBIE_H
#define KOBJC_APPLE_OBJECT_ZOMBIE_H

#include "apple/abi/abi.h"
#include "core/sidetable/zombie.h"

void kobjc_make_zombie(id obj);

#endif /* KOBJC_APPLE_OBJECT_ZOMBIE_H */
