// SPDX-License-Identifier: MIT
/*
 * The classes of freed objects, as GCC's ABI lays them out.
 *
 * GNUstep allocates and frees its objects by itself. NSZombieEnabled has it keep
 * them instead, and call object_setClass() to give each the class NSZombie. That
 * call is where they get a zombie class of ours.
 */

#include <stdlib.h>

#include "core/base/report.h"
#include "gnu/class/class.h"
#include "gnu/class/selector.h"
#include "zombie.h"

#define ROOT_INFO (KOBJC_INFO_LINKED | KOBJC_INFO_MAPPED | KOBJC_INFO_MESSAGED)

static struct objc_class metaclass = {
	.name = "_Zombie",
	.info = KOBJC_INFO_META | ROOT_INFO,
};

static struct objc_class pattern = {
	.isa = &metaclass,
	.name = "_Zombie",
	.info = KOBJC_INFO_CLASS | ROOT_INFO,
	.instance_size = sizeof(Class),
};

void kobjc_start_zombies(void)
{
	kobjc_class_prepare(&pattern);
	metaclass.isa = &metaclass;
	if (setenv("NSZombieEnabled", "YES", true) ||
	    unsetenv("NSDeallocateZombies"))
		kobjc_fatal("out of memory");
}

static void init_class(void *memory, const char *name)
{
	Class cls = memory;

	*cls = pattern;
	cls->name = name;
}

static const char *selector_name(const void *sel)
{
	return sel_getName((SEL)sel);
}

void kobjc_make_zombie(id object)
{
	static const struct kobjc_zombie_abi abi = {
		.metaclass = &metaclass,
		.class_size = sizeof(pattern),
		.init_class = init_class,
		.selector_name = selector_name,
	};

	kobjc_zombify(object, &abi);
}

/* Not by reading @cls, which may be a poison value. */
bool kobjc_is_gnustep_zombie(Class cls)
{
	return cls && cls == objc_lookUpClass("NSZombie");
}
