/* SPDX-License-Identifier: MIT */
/* Copying a list out of the kernel. */
#ifndef KOBJC_CORE_KERNEL_LIST_H
#define KOBJC_CORE_KERNEL_LIST_H

#include <linux/kobjc.h>

/*
 * Asks the kernel for a KOBJC_LIST_* list, of the runtime or of @cls, and realizes
 * what it lists. Returns NULL for an empty list, as a NULL class has, or else
 * a NULL-terminated array to free(). @count may be NULL.
 */
void **kobjc_copy_list(enum kobjc_list_kind kind, const void *cls,
		       unsigned int *count);

/* Such a list in memory that is not from malloc(), as a signal handler needs. */
struct kobjc_list_view {
	void **items;
	unsigned int count;
	unsigned int room;
	void *first_items[32];
};

void kobjc_open_list(struct kobjc_list_view *view, enum kobjc_list_kind kind,
		     const void *cls);
void kobjc_close_list(struct kobjc_list_view *view);

#endif /* KOBJC_CORE_KERNEL_LIST_H */
