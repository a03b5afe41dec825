/* SPDX-License-Identifier: MIT */
/* Memory that lasts as long as a class does. */
#ifndef KOBJC_CORE_BASE_STORAGE_H
#define KOBJC_CORE_BASE_STORAGE_H

#include <stddef.h>

/* Zeroed memory that belongs to no class yet. Never fails. */
void *kobjc_storage_alloc(size_t size);
void *kobjc_storage_alloc_with(size_t size, size_t extra_bytes);
void kobjc_storage_free(void *storage);
void kobjc_storage_give(void *storage, const void *cls);

/* Zeroed memory that is freed when @cls is disposed. Never fails. */
void *kobjc_class_calloc(const void *cls, size_t size);
char *kobjc_class_strdup(const void *cls, const char *text);

/* Frees what @cls was given, which may include @cls itself. */
void kobjc_storage_release(const void *cls);

#endif /* KOBJC_CORE_BASE_STORAGE_H */
