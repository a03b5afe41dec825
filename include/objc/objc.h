/* SPDX-License-Identifier: MIT */
/* The basic types of Objective-C, and selectors. */
#ifndef _OBJC_OBJC_H_
#define _OBJC_OBJC_H_

#include <stdbool.h>
#include <stddef.h>
/* Code that was written for Apple's headers counts on this one. */
#include <stdlib.h>

#include <objc/objc-api.h>

typedef struct objc_class *Class;

/* Read the class with object_getClass(), not through this structure. */
struct objc_object {
	Class isa;
};

typedef struct objc_object *id;

/* Two selectors with one name are the same pointer. */
typedef struct objc_selector *SEL;

/* What +allocWithZone: takes, and ignores. */
typedef struct _NSZone *objc_zone_t;

/* A method's function. Its first arguments are the receiver and the SEL. */
#if OBJC_OLD_DISPATCH_PROTOTYPES
typedef id (*IMP)(id, SEL, ...);
#else
typedef void (*IMP)(void);
#endif

#if defined(__OBJC_BOOL_IS_BOOL) && __OBJC_BOOL_IS_BOOL
#define OBJC_BOOL_IS_BOOL 1
typedef bool BOOL;
#else
#define OBJC_BOOL_IS_CHAR 1
typedef signed char BOOL;
#endif
#define OBJC_BOOL_DEFINED

#if defined(__clang__) && defined(__OBJC__)
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define OBJC_NULL_ nullptr
#else
#define OBJC_NULL_ NULL
#endif

#ifndef Nil
#define Nil OBJC_NULL_
#endif
#ifndef nil
#define nil OBJC_NULL_
#endif

/* The selector's text, or "<null selector>". */
OBJC_EXPORT const char *sel_getName(SEL sel);

/* The one selector for @name, which is copied. NULL gives NULL. */
OBJC_EXPORT SEL sel_registerName(const char *name);

/* Another name for sel_registerName(). */
OBJC_EXPORT SEL sel_getUid(const char *name);

/* Whether @sel is a registered selector, and not just a string. */
OBJC_EXPORT BOOL sel_isMapped(SEL sel);

/* The name of the object's class, or "nil". */
OBJC_EXPORT const char *object_getClassName(id obj);

/* The extra bytes that class_createInstance() put after the ivars. */
OBJC_EXPORT void *object_getIndexedIvars(id obj);

#endif /* _OBJC_OBJC_H_ */
