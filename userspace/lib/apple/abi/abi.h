/* SPDX-License-Identifier: MIT */
/* The structures that clang emits for Apple's modern ABI on 64-bit ELF. */
#ifndef KOBJC_APPLE_ABI_ABI_H
#define KOBJC_APPLE_ABI_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <objc/runtime.h>

/* @name is the selector's text, which need not be the unique copy. */
struct objc_method {
	const char *name;
	const char *types;
	IMP imp;
};

struct kobjc_method_list {
	uint32_t entry_size;
	uint32_t count;
	struct objc_method methods[];
};

struct objc_ivar {
	/* NULL for an unnamed bitfield. Only the low 32 bits count. */
	int32_t *offset;
	const char *name;
	const char *type;
	uint32_t alignment_log2;
	uint32_t size;
};

struct kobjc_ivar_list {
	uint32_t entry_size;
	uint32_t count;
	struct objc_ivar ivars[];
};

struct objc_property {
	const char *name;
	const char *attributes;
};

struct kobjc_property_list {
	uint32_t entry_size;
	uint32_t count;
	struct objc_property properties[];
};

/* Entries are the listing image's own copies, not the unified protocols. */
struct kobjc_protocol_list {
	uint64_t count;
	struct kobjc_protocol *protocols[];
};

struct kobjc_protocol {
	Class isa;
	const char *name;
	struct kobjc_protocol_list *protocols;
	struct kobjc_method_list *instance_methods;
	struct kobjc_method_list *class_methods;
	struct kobjc_method_list *optional_instance_methods;
	struct kobjc_method_list *optional_class_methods;
	struct kobjc_property_list *instance_properties;
	/* Says how many of the fields below the compiler emitted. */
	uint32_t size;
	uint32_t flags;
	const char **extended_method_types;
	const char *demangled_name;
	struct kobjc_property_list *class_properties;
};

#define KOBJC_RO_META 0x001
#define KOBJC_RO_ROOT 0x002
#define KOBJC_RO_HAS_CXX_STRUCTORS 0x004
#define KOBJC_RO_IS_ARC 0x080
#define KOBJC_RO_HAS_CXX_DTOR_ONLY 0x100
#define KOBJC_RO_HAS_WEAK_WITHOUT_ARC 0x200
#define KOBJC_RO_FORBIDS_ASSOCIATIONS 0x400
/* Never the compiler's: this record belongs to a class made at run time. */
#define KOBJC_RO_ALLOCATED 0x40000000
/* Likewise: the pair has not been through objc_registerClassPair(). */
#define KOBJC_RO_CONSTRUCTING 0x20000000
/* Likewise: the program has set its layouts, so no .cxx_destruct follows them. */
#define KOBJC_RO_HAS_SET_LAYOUT 0x10000000
/* Likewise: a copy, which shares the metaclass of its original. */
#define KOBJC_RO_DUPLICATE 0x08000000
/* Likewise: a plug-in lists the class, so dlclose() may take it away. */
#define KOBJC_RO_IN_PLUGIN 0x04000000
/* Likewise: a subclass for key-value observing, which -class hides. */
#define KOBJC_RO_OBSERVED 0x02000000

struct kobjc_class_ro {
	uint32_t flags;
	/* Both move with the ivars when the class is realized. */
	uint32_t instance_start;
	uint32_t instance_size;
	uint32_t reserved;
	const uint8_t *ivar_layout;
	const char *name;
	struct kobjc_method_list *methods;
	struct kobjc_protocol_list *protocols;
	struct kobjc_ivar_list *ivars;
	const uint8_t *weak_ivar_layout;
	struct kobjc_property_list *properties;
};

struct objc_class {
	struct objc_class *isa;
	struct objc_class *superclass;
	/* In the arena, or _objc_empty_cache as compiled. */
	const struct kobjc_table *table;
	/* The compiler's unused vtable word, zero as compiled: see class.h. */
	uint64_t facts;
	struct kobjc_class_ro *ro;
};

struct objc_category {
	const char *name;
	struct objc_class *target;
	struct kobjc_method_list *instance_methods;
	struct kobjc_method_list *class_methods;
	struct kobjc_protocol_list *protocols;
	struct kobjc_property_list *instance_properties;
	/* Present only with KOBJC_IMAGE_HAS_CLASS_PROPERTIES. */
	struct kobjc_property_list *class_properties;
};

#define KOBJC_IMAGE_HAS_CLASS_PROPERTIES 0x40

struct kobjc_image_info {
	uint32_t version;
	uint32_t flags;
};

/* The type of +load and +initialize. */
typedef void (*kobjc_class_method)(Class cls, SEL sel);

/* In Objective-C files, Class is a built-in type that has no members. */
static inline struct objc_class *kobjc_class(Class cls)
{
	return (struct objc_class *)cls;
}

#endif /* KOBJC_APPLE_ABI_ABI_H */
