// SPDX-License-Identifier: MIT
/*
 * What GCC's API can be asked, and its ABI does not record: properties, class
 * variables, and layouts for a garbage collector. Its headers promise that each
 * of these finds nothing or does nothing. None needs to look at an argument but
 * the last of a list's, so the rest are not declared.
 */

#include "gnu/abi/abi.h"

static void *find_nothing(void)
{
	return NULL;
}

static void *list_nothing(void *owner, unsigned int *count)
{
	(void)owner;
	if (count)
		*count = 0;
	return NULL;
}

static void do_nothing(void)
{
}

#define ALIAS(name, function)                     \
	KOBJC_EXPORT extern typeof(function) name \
		__attribute__((alias(#function)))

ALIAS(class_getClassVariable, find_nothing);
ALIAS(class_getIvarLayout, find_nothing);
ALIAS(class_getProperty, find_nothing);
ALIAS(class_getWeakIvarLayout, find_nothing);
ALIAS(property_getAttributes, find_nothing);
ALIAS(property_getName, find_nothing);
ALIAS(protocol_getProperty, find_nothing);

ALIAS(class_copyPropertyList, list_nothing);
ALIAS(protocol_copyPropertyList, list_nothing);

ALIAS(class_ivar_set_gcinvisible, do_nothing);
ALIAS(class_setIvarLayout, do_nothing);
ALIAS(class_setWeakIvarLayout, do_nothing);
