// SPDX-License-Identifier: MIT
/* The variable behind @[], or with IS_DICTIONARY set behind @{}. */
#include "apple/object/empty-literal.h"

#if IS_DICTIONARY
#define VARIABLE "__NSDictionary0__"
#else
#define VARIABLE "__NSArray0__"
#endif

extern const char stand_in_class[] __asm__("OBJC_CLASS_$___NSEmptyLiteral");
static struct kobjc_empty_literal literal;

__attribute__((visibility("hidden"))) void *
	variable __asm__(VARIABLE) = &literal;
static struct kobjc_empty_literal literal = { stand_in_class, &variable,
					      IS_DICTIONARY };

/* Linked last, it runs after those that the image's own classes may need. */
__attribute__((constructor)) static void make_literal(void)
{
	_objc_make_empty_literal(&literal);
}
