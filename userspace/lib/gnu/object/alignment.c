// SPDX-License-Identifier: MIT
/* This ABI records an ivar's alignment only in the encoding of a vector. */

#include <stdlib.h>
#include <string.h>

#include "alignment.h"
#include "gnu/class/class.h"

#define MAX_ALIGNMENT (1UL << 30)

/* A vector is "![SIZE,ALIGNMENT" and more, and may be within any other type. */
static size_t alignment_in(const char *type, size_t alignment)
{
	while (type && (type = strstr(type, "![")) &&
	       (type = strchr(type, ','))) {
		size_t wanted = strtoul(type + 1, NULL, 10);

		if (wanted > alignment && wanted <= MAX_ALIGNMENT)
			alignment = wanted;
	}
	return alignment;
}

static void record(Class cls, size_t alignment)
{
	unsigned long log2 = __builtin_ctzl(alignment);
	unsigned long info = __atomic_load_n(&cls->info, __ATOMIC_RELAXED);

	while (!__atomic_compare_exchange_n(
		&cls->info, &info,
		(info & ~KOBJC_INFO_ALIGNMENT) |
			log2 << KOBJC_INFO_ALIGNMENT_SHIFT,
		false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		continue;
}

size_t kobjc_instance_alignment(Class cls)
{
	size_t alignment = _Alignof(max_align_t);
	unsigned long known = __atomic_load_n(&cls->info, __ATOMIC_RELAXED) &
			      KOBJC_INFO_ALIGNMENT;
	Class superclass;

	if (known)
		return 1UL << (known >> KOBJC_INFO_ALIGNMENT_SHIFT);

	superclass = class_getSuperclass(cls);
	if (superclass)
		alignment = kobjc_instance_alignment(superclass);
	for (int i = 0; cls->ivars && i < cls->ivars->count; i++)
		alignment = alignment_in(cls->ivars->ivars[i].type, alignment);
	record(cls, alignment);
	return alignment;
}

void kobjc_raise_alignment(Class cls, size_t alignment)
{
	if (alignment > kobjc_instance_alignment(cls))
		record(cls, alignment);
}
