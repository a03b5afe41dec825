/* SPDX-License-Identifier: MIT */
/* Memory that lasts as long as a class does. */
#ifndef KOBJC_APPLE_REFLECT_STORAGE_H
#define KOBJC_APPLE_REFLECT_STORAGE_H

#include "apple/abi/abi.h"

/* Zeroed memory that belongs to no class yet. Never fails. */
void *kobjc_storage_alloc(size_t size);
Class kobjc_storage_alloc_class(size_t extra_bytes);
void kobjc_storage_free(void *storage);
void kobjc_storage_give(void *storage, Class cls);

/* Zeroed memory that is freed when @cls is disposed. Never fails. */
void *kobjc_class_calloc(Class cls, size_t size);
char *kobjc_class_strdup(Class cls, const char *text);

/* Frees what @cls was given, which may include @cls itself. */
void kobjc_storage_release(Class cls);

#endif /* KOBJC_APPLE_REFLECT_STORAGE_H */
