// SPDX-License-Identifier: MIT
/* The classes of freed objects, as Apple's ABI lays them out. */

#include "apple/send/class.h"
#include "apple/send/send.h"
#include "zombie.h"

struct zombie_class {
	struct objc_class cls;
	struct kobjc_class_ro ro;
};

static struct zombie_class metaclass = {
	.cls.isa = &metaclass.cls,
	.cls.table = &_objc_empty_cache,
	.cls.ro = &metaclass.ro,
	.ro.flags = KOBJC_RO_ROOT | KOBJC_RO_META,
	.ro.name = "_Zombie",
};

static void init_class(void *memory, const char *name)
{
	struct zombie_class *zombie = memory;

	zombie->ro.flags = KOBJC_RO_ROOT;
	zombie->ro.name = name;
	zombie->cls.isa = &metaclass.cls;
	zombie->cls.table = &_objc_empty_cache;
	zombie->cls.ro = &zombie->ro;
	kobjc_class_learn(&(struct kobjc_class_info){
		.cls = (uintptr_t)&zombie->cls,
		.flags = KOBJC_CLASS_REALIZED,
		.instance_size = sizeof(Class),
	});
}

static const char *selector_name(const void *sel)
{
	return sel_getName((SEL)sel);
}

void kobjc_make_zombie(id obj)
{
	static const struct kobjc_zombie_abi abi = {
		.metaclass = &metaclass,
		.class_size = sizeof(struct zombie_class),
		.init_class = init_class,
		.selector_name = selector_name,
	};

	kobjc_zombify(obj, &abi);
}
