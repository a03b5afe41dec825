// SPDX-License-Identifier: MIT
/* Methods in a shared library, which no send in the program can guess. */
#include "guesses.h"

/* clang-format off */
#define METHODS(receiver, name, i) \
	- (long)name:(long)sum { return sum + (i) + 1; } \
	- (long)name##Far:(long)sum { return sum + (i) + 1; } \
	- (struct large)name##FarLarge:(long)sum \
	{ return (struct large){ sum + (i) + 1 }; }
#define FUNCTIONS(receiver, name, i) \
	static long name(struct c_object *self, long sum) \
	{ return sum + (i) + 1; } \
	static struct large name##_large(struct c_large_object *self, long sum) \
	{ return (struct large){ sum + (i) + 1 }; }
#define ENTRY(receiver, name, i) [i] = name,
#define LARGE_ENTRY(receiver, name, i) [i] = name##_large,

@implementation Far
ROUND(METHODS)
@end

ROUND(FUNCTIONS)

static const c_method vtable[] = { ROUND(ENTRY) };
static __typeof__(*far_c_large_object.vtable) large_vtable[] = {
	ROUND(LARGE_ENTRY)
};

struct c_object far_c_object = { vtable };
struct c_large_object far_c_large_object = { large_vtable };
/* clang-format on */
