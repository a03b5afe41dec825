/* SPDX-License-Identifier: MIT */
/* Finding a method. @cls and @sel are never null. */
#ifndef KOBJC_GNU_SEND_LOOKUP_H
#define KOBJC_GNU_SEND_LOOKUP_H

#include "gnu/abi/abi.h"

/* The method that a message would run, or NULL. Sends +initialize first. */
IMP kobjc_find_imp(Class cls, SEL sel);
/* The same, for a caller that goes on to send it. A trace shows only these. */
IMP kobjc_find_imp_to_send(Class cls, SEL sel);

/* For a message that is sent only if @cls has a method for it. */
static inline IMP kobjc_find_optional_imp(Class cls, SEL sel)
{
	return kobjc_find_imp(cls, sel) ? kobjc_find_imp_to_send(cls, sel) :
					  NULL;
}

/* As kobjc_find_imp(), but sends no +initialize. */
Method kobjc_find_method(Class cls, SEL sel);

/*
 * Gives the resolver of @cls its turn, for @subject if that is known. Returns
 * whether it says that it did.
 */
bool kobjc_resolve(id subject, Class cls, SEL sel);

#endif /* KOBJC_GNU_SEND_LOOKUP_H */
