/* SPDX-License-Identifier: MIT */
/*
 * With OBJC_ZOMBIES, a freed object keeps its memory and gets a zombie class.
 * The kernel never hears of that class, and it has no cache, so each message
 * reaches the front end's search for a method.
 */
#ifndef KOBJC_CORE_SIDETABLE_ZOMBIE_H
#define KOBJC_CORE_SIDETABLE_ZOMBIE_H

#include <stddef.h>
#include <stdlib.h>

#include "core/base/options.h"

static inline bool kobjc_keeps_zombies(void)
{
	return __builtin_expect(kobjc_options[KOBJC_ZOMBIES], 0);
}

/* Without zombies. "kobjc heap" would take the block's next use for an instance. */
static inline void kobjc_free_object(void *object)
{
	*(void *volatile *)object = NULL;
	free(object);
}

/* What differs between the front ends. */
struct kobjc_zombie_abi {
	/* That of every zombie class, and its own. */
	const void *metaclass;
	size_t class_size;
	/* Makes that many bytes of zeros into a class. */
	void (*init_class)(void *cls, const char *name);
	const char *(*selector_name)(const void *sel);
};

void kobjc_zombify(void *object, const struct kobjc_zombie_abi *abi);

/* Their metaclass counts as one. */
bool kobjc_is_zombie_class(const void *cls);

/* A zombie class's method for every selector. It reports, and aborts. */
void kobjc_zombie_method(void *first, void *second, void *third);

#endif /* KOBJC_CORE_SIDETABLE_ZOMBIE_H */
