// SPDX-License-Identifier: MIT
/* Saying why the module has refused a request. */

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "error.h"

static const char *const limits[] = {
	[KOBJC_LIMIT_NAME] = "bytes in a name",
	[KOBJC_LIMIT_IMAGES] = "images",
	[KOBJC_LIMIT_CLASSES] = "classes",
	[KOBJC_LIMIT_CATEGORIES] = "categories",
	[KOBJC_LIMIT_SELECTORS] = "selectors",
	[KOBJC_LIMIT_REFERENCES] = "selector references in an image",
	[KOBJC_LIMIT_METHODS] = "methods in a class or category",
	[KOBJC_LIMIT_IVARS] = "ivars in a class",
	[KOBJC_LIMIT_ADDITIONS] = "additions to a class at run time",
	[KOBJC_LIMIT_DEPTH] = "levels of inheritance",
	[KOBJC_LIMIT_INSTANCE_SIZE] = "bytes in an instance",
	[KOBJC_LIMIT_ARENA] =
		"bytes in the arena, which finds no address space to grow into",
	[KOBJC_LIMIT_MEMORY] = "bytes of kernel memory (max_memory_mb)",
	[KOBJC_LIMIT_BUCKETS] = "buckets in the method cache of a class",
};

void kobjc_describe_error(char cause[KOBJC_CAUSE_SIZE], int error,
			  const struct kobjc_header *request)
{
	void *culprit = (void *)(uintptr_t)request->culprit;
	uint32_t limit = request->limit;

	if (error == -E2BIG && limit &&
	    limit < sizeof(limits) / sizeof(*limits))
		snprintf(cause, KOBJC_CAUSE_SIZE, "over the limit of %llu %s",
			 request->culprit, limits[limit]);
	else if (error == -ENOENT)
		snprintf(
			cause, KOBJC_CAUSE_SIZE,
			"%p is not known to the runtime; was its image linked with -lkobjc?",
			culprit);
	else if (error == -ENOMSG)
		snprintf(cause, KOBJC_CAUSE_SIZE,
			 "%p is not a selector; use sel_registerName()",
			 culprit);
	else if (error == -ELOOP)
		snprintf(cause, KOBJC_CAUSE_SIZE,
			 "class %p would be its own ancestor", culprit);
	else if (error == -EOVERFLOW)
		snprintf(
			cause, KOBJC_CAUSE_SIZE,
			"the ivars of class %p can no longer move, and would overlap those of the new superclass",
			culprit);
	else if (error == -EPERM)
		snprintf(
			cause, KOBJC_CAUSE_SIZE,
			"this process was not made by fork(), so it has no runtime");
	else if (culprit)
		snprintf(cause, KOBJC_CAUSE_SIZE, "%s (at %p)",
			 strerror(-error), culprit);
	else
		snprintf(cause, KOBJC_CAUSE_SIZE, "%s", strerror(-error));
}
