/* SPDX-License-Identifier: MIT */
/* The structures that gcc, and clang with -fobjc-runtime=gcc, emit. */
#ifndef KOBJC_GNU_ABI_ABI_H
#define KOBJC_GNU_ABI_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <linux/kobjc.h>

#include "core/base/compiler.h"

#define KOBJC_MODULE_VERSION 8
/* What a protocol has for an isa until the runtime has seen it. */
#define KOBJC_PROTOCOL_VERSION 2

typedef unsigned char BOOL;
typedef struct objc_class *Class;
typedef const struct objc_selector *SEL;
typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct kobjc_protocol Protocol;

typedef struct objc_object {
	Class isa;
} *id;

typedef id (*IMP)(id self, SEL sel, ...);

/* Each source file has its own, and one name may come with several types. */
struct objc_selector {
	/* As compiled at first, and then the only copy: see core/kernel/selector.h. */
	const char *name;
	const char *types;
};

/* The kernel reads these in place, so @name stays text. */
struct objc_method {
	const char *name;
	const char *types;
	IMP imp;
};

struct kobjc_method_list {
	/* Unused: the kernel knows the lists of a class. */
	struct kobjc_method_list *next;
	int count;
	struct objc_method methods[];
};

struct objc_method_description {
	SEL name;
	char *types;
};

struct objc_ivar {
	const char *name;
	const char *type;
	int offset;
};

struct kobjc_ivar_list {
	int count;
	struct objc_ivar ivars[];
};

/* A protocol's methods: a name and types each. */
struct kobjc_description_list {
	int count;
	struct objc_selector descriptions[];
};

struct kobjc_protocol {
	Class isa;
	const char *name;
	/* Those that it inherits from. */
	struct kobjc_protocol_list *protocols;
	struct kobjc_description_list *instance_methods;
	struct kobjc_description_list *class_methods;
};

struct kobjc_protocol_list {
	struct kobjc_protocol_list *next;
	size_t count;
	struct kobjc_protocol *protocols[];
};

/* In objc_class.info. The first two are the compiler's. */
#define KOBJC_INFO_CLASS (1UL << 0)
#define KOBJC_INFO_META (1UL << 1)
/* The superclass is a pointer, and so is that of each ancestor. */
#define KOBJC_INFO_LINKED (1UL << 8)
/* It is linked, and the kernel has been told of it. */
#define KOBJC_INFO_MAPPED (1UL << 12)
/* It, or a descendant, has been sent a message, so the kernel has realized it. */
#define KOBJC_INFO_MESSAGED (1UL << 9)
/* The kernel has a +load for it, or for one of its categories. */
#define KOBJC_INFO_HAS_LOAD (1UL << 13)
#define KOBJC_INFO_CONSTRUCTING (1UL << 10)
/* It is in the tree that orders one round of +load methods. */
#define KOBJC_INFO_LOADING (1UL << 11)
/* The base 2 logarithm of the alignment of instances, or zero if not yet known. */
#define KOBJC_INFO_ALIGNMENT_SHIFT 16
#define KOBJC_INFO_ALIGNMENT (0x1fUL << KOBJC_INFO_ALIGNMENT_SHIFT)

struct objc_class {
	Class isa;
	union {
		const char *superclass_name;
		Class superclass;
	};
	const char *name;
	long version;
	unsigned long info;
	long instance_size;
	struct kobjc_ivar_list *ivars;
	struct kobjc_method_list *methods;

	/* The compiler leaves the rest null, but for @protocols. See class/cache.h. */
	uintptr_t cache;
	union {
		/* In a class, with KOBJC_INFO_LOADING. */
		struct {
			Class first_child;
			Class next_sibling;
		};
		/* In the metaclass of a compiled root: the names of its methods. */
		struct kobjc_dict *method_names;
	};
	struct kobjc_protocol_list *protocols;
	/* A class's metaclass, a metaclass's class. */
	Class peer;
};

struct objc_category {
	const char *name;
	const char *class_name;
	struct kobjc_method_list *instance_methods;
	struct kobjc_method_list *class_methods;
	struct kobjc_protocol_list *protocols;
};

/* Objects that the compiler has laid out, and that lack only their isa. */
struct kobjc_static_objects {
	const char *class_name;
	/* Ends with a null pointer. */
	id objects[];
};

struct kobjc_symbols {
	/* gcc leaves it zero. */
	unsigned long selector_count;
	/* Null, or ends with an entry that has no name. */
	struct objc_selector *selectors;
	unsigned short class_count;
	unsigned short category_count;
	/* The classes, the categories, then the lists of static objects. */
	void *definitions[];
};

/* One source file. Its constructor hands this to __objc_exec_class(). */
struct kobjc_module {
	unsigned long version;
	unsigned long size;
	const char *source;
	struct kobjc_symbols *symbols;
};

static inline Class *kobjc_module_classes(const struct kobjc_module *module)
{
	return (Class *)module->symbols->definitions;
}

static inline struct objc_category **
kobjc_module_categories(const struct kobjc_module *module)
{
	return (struct objc_category **)module->symbols->definitions +
	       module->symbols->class_count;
}

/* Null, or an array that ends with a null pointer. */
static inline struct kobjc_static_objects **
kobjc_module_statics(const struct kobjc_module *module)
{
	const struct kobjc_symbols *symbols = module->symbols;

	return (struct kobjc_static_objects **)symbols
		->definitions[symbols->class_count + symbols->category_count];
}

static inline bool kobjc_class_is(Class cls, unsigned long info)
{
	return __atomic_load_n(&cls->info, __ATOMIC_ACQUIRE) & info;
}

static inline void kobjc_class_mark(Class cls, unsigned long info)
{
	__atomic_or_fetch(&cls->info, info, __ATOMIC_RELEASE);
}

static inline void kobjc_class_unmark(Class cls, unsigned long info)
{
	__atomic_and_fetch(&cls->info, ~info, __ATOMIC_RELEASE);
}

static inline Class kobjc_nonmeta(Class cls)
{
	return kobjc_class_is(cls, KOBJC_INFO_META) ? cls->peer : cls;
}

#endif /* KOBJC_GNU_ABI_ABI_H */
