/* SPDX-License-Identifier: MIT */
/* What the assembly knows of the C side; send.c asserts each offset. */
#ifndef KOBJC_GNU_ABI_OFFSETS_H
#define KOBJC_GNU_ABI_OFFSETS_H

/* The markers. One comparison tells both from a method. */
#define KOBJC_MISS_MARKER 0
#define KOBJC_FORWARD_MARKER 1

/* See class/cache.h. */
#define KOBJC_MASK_BITS 16
#define CLASS_CACHE 64

#define TABLE_MASK 0
#define BUCKET_SIZE 16
/* Of the first bucket, from the start of the table. */
#define TABLE_SELECTOR 16
#define TABLE_IMP 24

#define SUPER_SELF 0
#define SUPER_CLASS 8

#endif /* KOBJC_GNU_ABI_OFFSETS_H */
