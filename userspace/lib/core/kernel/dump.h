/* SPDX-License-Identifier: MIT */
/* Keeping the used part of the arena, with the selectors' names, in core dumps. */
#ifndef KOBJC_CORE_KERNEL_DUMP_H
#define KOBJC_CORE_KERNEL_DUMP_H

#include <linux/kobjc.h>

/* After a request, which may have used more. Safe in a signal handler. */
void kobjc_extend_dump(const struct kobjc_arena_header *arena);

/* After a child has mapped the arena again, in one piece. */
void kobjc_restore_dump(const struct kobjc_arena_header *arena);

#endif /* KOBJC_CORE_KERNEL_DUMP_H */
