/* SPDX-License-Identifier: MIT */
/*
 * For @[] and @{} clang loads a variable, which Apple's CoreFoundation defines.
 * Each image that needs one gets its own, in this format.
 */
#ifndef KOBJC_APPLE_OBJECT_EMPTY_LITERAL_H
#define KOBJC_APPLE_OBJECT_EMPTY_LITERAL_H

#include <stdbool.h>

/* An object, which the variable holds until the real one has been made. */
struct kobjc_empty_literal {
	const void *isa;
	void **variable;
	bool is_dictionary;
};

/* Makes the real one, if the program has its class by now. */
__attribute__((visibility("default"))) void
_objc_make_empty_literal(struct kobjc_empty_literal *literal);

#endif /* KOBJC_APPLE_OBJECT_EMPTY_LITERAL_H */
