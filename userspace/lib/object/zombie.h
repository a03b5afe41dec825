/* SPDX-License-Identifier: MIT */
/* The classes of freed objects, as Apple's ABI lays them out. */
#ifndef KOBJC_OBJECT_ZOMBIE_H
#define KOBJC_OBJECT_ZOMBIE_H

#include "send/abi.h"
#include "shadow/zombie.h"

void kobjc_make_zombie(id obj);

#endif /* KOBJC_OBJECT_ZOMBIE_H */
