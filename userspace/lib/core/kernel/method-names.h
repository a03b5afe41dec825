/* SPDX-License-Identifier: MIT */
/*
 * Names the code of methods from what the kernel knows, so it works for stripped
 * programs of either ABI. The kobjc command is built with this file too.
 */
#ifndef KOBJC_CORE_KERNEL_METHOD_NAMES_H
#define KOBJC_CORE_KERNEL_METHOD_NAMES_H

#include <stddef.h>
#include <stdint.h>

/* Returns the records of KOBJC_IOC_INSPECT, to free(); or NULL, with errno. */
char *kobjc_inspect(int runtime, uint64_t cls, size_t *size);

/* Calls @visit with each compiled method of each realized class. */
typedef void kobjc_method_visitor(void *context, uint64_t code,
				  const char *name);
void kobjc_name_methods(int runtime, kobjc_method_visitor *visit,
			void *context);

#endif /* KOBJC_CORE_KERNEL_METHOD_NAMES_H */
