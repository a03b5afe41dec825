// SPDX-License-Identifier: MIT
/*
 * Object, Protocol and NXConstantString. They are written in C so that they can be
 * had before any constructor has run: a library need not name libobjc.so.4, and
 * the dynamic loader may then start it first.
 */

#include "builtin.h"
#include "gnu/protocol/front-end.h"

struct constant_string {
	Class isa;
	char *c_string;
	unsigned int len;
};

static BOOL object_is_equal(id self, SEL sel, id other)
{
	(void)sel;
	return self == other;
}

static Class object_class(id self)
{
	return self->isa;
}

static BOOL protocol_is_equal(Protocol *self, SEL sel, Protocol *other)
{
	(void)sel;
	return protocol_isEqual(self, other);
}

static unsigned int string_length(const struct constant_string *self)
{
	return self->len;
}

static const char *string_text(const struct constant_string *self)
{
	return self->c_string;
}

#define METHOD(name, types, function) { name, types, (IMP)(void *)(function) }

static struct kobjc_method_list object_methods = {
	.count = 2,
	.methods = { METHOD("isEqual:", "C24@0:8@16", object_is_equal),
		     METHOD("class", "#16@0:8", object_class) },
};

static struct kobjc_method_list protocol_methods = {
	.count = 1,
	.methods = { METHOD("isEqual:", "C24@0:8@16", protocol_is_equal) },
};

static struct kobjc_method_list string_methods = {
	.count = 2,
	.methods = { METHOD("length", "I16@0:8", string_length),
		     METHOD("cString", "r*16@0:8", string_text) },
};

static struct kobjc_ivar_list object_ivars = { 1, { { "isa", "#", 0 } } };

static struct kobjc_ivar_list protocol_ivars = {
	4,
	{
		{ "protocol_name", "*", 8 },
		{ "protocol_list", "^{objc_protocol_list=}", 16 },
		{ "instance_methods", "^{objc_method_description_list=}", 24 },
		{ "class_methods", "^{objc_method_description_list=}", 32 },
	},
};

static struct kobjc_ivar_list string_ivars = { 2,
					       { { "c_string", "*", 8 },
						 { "len", "I", 16 } } };

#define CLASS(class_name, parent, type, prefix)                            \
	{                                                                  \
		.isa = &(struct objc_class){ .name = (class_name),         \
					     .info = KOBJC_INFO_META,      \
					     .instance_size = sizeof(      \
						     struct objc_class) }, \
		.superclass_name = (parent),                               \
		.name = (class_name),                                      \
		.info = KOBJC_INFO_CLASS,                                  \
		.instance_size = sizeof(type),                             \
		.ivars = &prefix##_ivars,                                  \
		.methods = &prefix##_methods,                              \
	}

struct objc_class kobjc_builtin_classes[] = {
	CLASS("Object", NULL, struct objc_object, object),
	CLASS("Protocol", "Object", Protocol, protocol),
	CLASS("NXConstantString", "Object", struct constant_string, string),
};

/* These tell a linker that the classes exist. */
KOBJC_EXPORT long __objc_class_name_Object, __objc_class_name_Protocol,
	__objc_class_name_NXConstantString;
