// SPDX-License-Identifier: MIT
/* What the sends reach, kept where the compiler cannot see it from them. */
#include "methods.h"
#include "sample.h"

#include <stdlib.h>
#include <string.h>

#define MENTION(name) *selectors++ = @selector(name:);

/* Never called: being linked first, it sets the order of the selectors. */
void mention_selectors(SEL *selectors)
{
	SELECTORS(MENTION)
}

/* clang-format off */
#define METHOD(receiver, name, i) \
	- (long)name:(long)sum { return sum + (i) + 1; }
#define CLASS_METHOD(receiver, name, i) \
	+ (long)name:(long)sum { return sum + (i) + 1; }
#define FUNCTION(receiver, name, i) \
	static long c_##name(struct c_object *self, long sum) \
	{ return sum + (i) + 1; }
#define VTABLE_ENTRY(receiver, name, i) [i] = c_##name,

@implementation Root
+ (id)new
{
	return class_createInstance(self, 0);
}

- (void)neverSent {}

ROUND(METHOD)
@end

@implementation Factory
ROUND(CLASS_METHOD)
@end

ROUND(FUNCTION)

static const c_method vtable[METHOD_COUNT] = { ROUND(VTABLE_ENTRY) };
/* clang-format on */

struct c_object *new_c_object(void)
{
	struct c_object *object = malloc(sizeof(*object));
	c_method *copy = malloc(sizeof(vtable));

	REQUIRE(object && copy);
	object->vtable = memcpy(copy, vtable, sizeof(vtable));
	return object;
}

long jump_to(struct c_object *self, long sum, c_method method)
{
	return method(self, sum);
}
