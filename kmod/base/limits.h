/* SPDX-License-Identifier: GPL-2.0-only */
/* Every bound on what a process can ask for. */
#ifndef KOBJC_LIMITS_H
#define KOBJC_LIMITS_H

#include <linux/sizes.h>

/* Each of these has an enum kobjc_limit, and exceeding it gives -E2BIG. */
#define KOBJC_MAX_NAME 4096
#define KOBJC_MAX_IMAGES 8192
#define KOBJC_MAX_CLASSES SZ_1M
#define KOBJC_MAX_CATEGORIES SZ_256K
#define KOBJC_MAX_SELECTORS SZ_4M
#define KOBJC_MAX_REFERENCES SZ_16M
#define KOBJC_MAX_METHODS SZ_64K
#define KOBJC_MAX_IVARS SZ_64K
#define KOBJC_MAX_ADDITIONS SZ_64K
#define KOBJC_MAX_DEPTH 2048
#define KOBJC_MAX_INSTANCE_SIZE SZ_1G
/* Offsets in the arena are 32 bits wide. */
#define KOBJC_MAX_ARENA SZ_2G
#define KOBJC_MAX_RECORDS SZ_256M

/* The default of the max_memory_mb parameter, which is KOBJC_LIMIT_MEMORY. */
#define KOBJC_DEFAULT_MEMORY_MB 1024

/* Breaking one of these gives -EINVAL. */
#define KOBJC_MIN_EXTENT SZ_256K
#define KOBJC_MAX_IVAR_ALIGNMENT_LOG2 28

/* These refuse nothing. A class that outgrows its table sends uncached. */
#define KOBJC_MIN_BUCKETS 4
#define KOBJC_MAX_BUCKETS SZ_256K
/* A frozen runtime answers for names below this size without being copied. */
#define KOBJC_SHORT_NAME 512
/* A table grows rather than have a send try more buckets than this, */
#define KOBJC_MAX_PROBES 8
/* unless it has this many for each entry: the process can aim its selectors. */
#define KOBJC_MAX_SPARSENESS 32
/* Entries that a table may gain when it is made, and those from one ancestor. */
#define KOBJC_MAX_FILL 192
#define KOBJC_MAX_GUESSES 64
/* Failures that one table holds. The library remembers any more. */
#define KOBJC_MAX_FORWARDS 512
/* Selectors that are guessed to be asked of a class that lacks them. */
#define KOBJC_MAX_FAILURES 4
/* Lists and methods that are looked at to make the guesses. */
#define KOBJC_MAX_GUESS_STEPS 4096
/* Classes, lists and buckets that a lookup may visit without the lock. */
#define KOBJC_MAX_READER_STEPS 2048
/* A change to more classes than this is journaled as one to all classes. */
#define KOBJC_MAX_JOURNALED_CLASSES 16
/* Bytes of a name that a trace event holds. */
#define KOBJC_MAX_TRACED_NAME 255

#endif /* KOBJC_LIMITS_H */
