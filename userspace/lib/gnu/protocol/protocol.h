/* SPDX-License-Identifier: MIT */
/* Protocols. The caller holds the table lock. */
#ifndef KOBJC_GNU_PROTOCOL_PROTOCOL_H
#define KOBJC_GNU_PROTOCOL_PROTOCOL_H

#include "gnu/abi/abi.h"

/* Makes objects of compiled protocols and their parents, and enters names. */
void kobjc_protocol_enter(struct kobjc_protocol *protocol);
void kobjc_protocols_enter(const struct kobjc_protocol_list *list);

/* Puts @list, which may be NULL, in front of those that @cls has. */
void kobjc_class_add_protocols(Class cls, struct kobjc_protocol_list *list);

#endif /* KOBJC_GNU_PROTOCOL_PROTOCOL_H */
