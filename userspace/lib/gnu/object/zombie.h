/* SPDX-License-Identifier: MIT */
/* The classes of freed objects, as GCC's ABI lays them out. */
#ifndef KOBJC_GNU_OBJECT_ZOMBIE_H
#define KOBJC_GNU_OBJECT_ZOMBIE_H

#include "core/sidetable/zombie.h"
#include "gnu/abi/abi.h"

/* Comes before any other use, and before GNUstep reads its environment. */
void kobjc_start_zombies(void);

void kobjc_make_zombie(id object);

/* Whether @cls is what GNUstep gives an object in place of freeing it. */
bool kobjc_is_gnustep_zombie(Class cls);

#endif /* KOBJC_GNU_OBJECT_ZOMBIE_H */
