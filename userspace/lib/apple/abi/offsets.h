/* SPDX-License-Identifier: MIT */
/* What the assembly knows of the C structures; lookup.c asserts each. */
#ifndef KOBJC_APPLE_ABI_OFFSETS_H
#define KOBJC_APPLE_ABI_OFFSETS_H

#define CLASS_SUPERCLASS 8
#define CLASS_TABLE 16

#define TABLE_MASK 0
/* Of the first bucket, from the start of the table. */
#define TABLE_SELECTOR 16
#define TABLE_IMP 24
#define BUCKET_SIZE 16

#define SUPER_RECEIVER 0
#define SUPER_CLASS 8

#endif /* KOBJC_APPLE_ABI_OFFSETS_H */
