/* SPDX-License-Identifier: MIT */
/* A class's own metaclass, which a mock may have replaced as its isa. */
#ifndef KOBJC_APPLE_OBJECT_METACLASS_H
#define KOBJC_APPLE_OBJECT_METACLASS_H

#include "apple/abi/abi.h"

/* The isa that @cls was made with. */
Class kobjc_own_metaclass(Class cls);

/* object_setClass(), for a class. Give it its own again before it goes. */
Class kobjc_set_metaclass(Class cls, Class meta);

#endif /* KOBJC_APPLE_OBJECT_METACLASS_H */
