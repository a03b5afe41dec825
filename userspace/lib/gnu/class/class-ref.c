// SPDX-License-Identifier: MIT
/*
 * References to classes. Compiled code looks its receiver up by name for every
 * class message. The name is a literal, so its address can stand for its text.
 */

#include "binary.h"
#include "class.h"
#include "core/base/dict.h"
#include "core/base/lock.h"
#include "core/base/report.h"

/* From the address of a literal to its class, under kobjc_tree_lock. */
static struct kobjc_dict references = {
	.flags = KOBJC_DICT_SHARED | KOBJC_DICT_NO_MALLOC,
};

/* A signal handler cannot wait for the lock, and the next message will do. */
__attribute__((noinline)) static Class find_by_text(const char *name)
{
	Class cls = objc_lookUpClass(name);

	if (!cls)
		return objc_getClass(name);
	if (kobjc_is_constant(name) &&
	    !pthread_mutex_trylock(&kobjc_tree_lock)) {
		kobjc_dict_set(&references, name, cls);
		pthread_mutex_unlock(&kobjc_tree_lock);
	}
	return cls;
}

KOBJC_EXPORT __attribute__((noinline)) Class
objc_getRequiredClass(const char *name)
{
	Class cls = kobjc_dict_peek(&references, name) ?: find_by_text(name);

	if (!cls)
		kobjc_fatal("class %s is not defined", name ?: "(null)");
	return cls;
}

/* What gcc calls. */
KOBJC_EXPORT __attribute__((aligned(64))) Class objc_get_class(const char *name)
{
	return kobjc_dict_peek(&references, name) ?:
						    objc_getRequiredClass(name);
}

/* What clang calls. */
KOBJC_EXPORT __attribute__((aligned(64))) Class
objc_lookup_class(const char *name)
{
	return kobjc_dict_peek(&references, name) ?: find_by_text(name);
}

KOBJC_EXPORT Class objc_get_meta_class(const char *name)
{
	return objc_get_class(name)->isa;
}
