/* SPDX-License-Identifier: MIT */
/* Sharing a process with libBlocksRuntime, if the loader finds that first. */
#ifndef KOBJC_APPLE_REFLECT_FOREIGN_BLOCKS_H
#define KOBJC_APPLE_REFLECT_FOREIGN_BLOCKS_H

#include <stdbool.h>

/* Whether the isa of blocks is libBlocksRuntime's, and is not yet a class. */
bool kobjc_blocks_lack_classes(void);

/* Makes it one, if so. */
void kobjc_adopt_foreign_blocks(void);

#endif /* KOBJC_APPLE_REFLECT_FOREIGN_BLOCKS_H */
