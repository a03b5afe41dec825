// SPDX-License-Identifier: MIT
/* Objective-C++: constructing and destroying ivars is left to the caller. */

#include <objc/Object.h>
#include <objc/runtime.h>

#include <cstdio>

struct Member {
	Member()
	{
		std::puts("constructed");
	}

	~Member()
	{
		std::puts("destroyed");
	}
};

@interface Owner : Object {
	Member member;
}
@end

@implementation Owner
@end

static void send(id object, const char *name)
{
	Method method = class_getInstanceMethod(object_getClass(object),
						sel_registerName(name));

	std::puts(name);
	method_getImplementation(method)(object, method_getName(method));
}

int main()
{
	id owner = class_createInstance(objc_getClass("Owner"), 0);

	send(owner, ".cxx_construct");
	send(owner, ".cxx_destruct");
	object_dispose(owner);
}
