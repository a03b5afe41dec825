// SPDX-License-Identifier: MIT
/* The three classes that come with GCC's runtime. */

typedef unsigned char BOOL;

__attribute__((objc_root_class))
@interface Object {
	Class isa;
}
@end

@interface Protocol : Object {
	char *protocol_name;
	struct objc_protocol_list *protocol_list;
	struct objc_method_description_list *instance_methods, *class_methods;
}
@end

@interface NXConstantString : Object {
	char *c_string;
	unsigned int len;
}
@end

BOOL protocol_isEqual(Protocol *a, id b);

@implementation Object

- (BOOL)isEqual:(id)object
{
	return self == object;
}

- (Class)class
{
	return *(Class *)(void *)self;
}

@end

@implementation Protocol

- (BOOL)isEqual:(id)object
{
	return protocol_isEqual(self, object);
}

@end

@implementation NXConstantString

- (unsigned int)length
{
	return len;
}

- (const char *)cString
{
	return c_string;
}

@end
