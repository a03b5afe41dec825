// SPDX-License-Identifier: MIT
/* What wrappers.sh builds, in each language. It prints 42 and its language. */
#include <dlfcn.h>
#include <objc/NSObject.h>
#include <objc/runtime.h>
#include <stdio.h>

#ifdef __cplusplus
#include <string>
#define LANGUAGE std::string("c++").c_str()
#else
#define LANGUAGE "c"
#endif

OBJC_EXTERN long send_from_assembly(id receiver);

@interface Thing : NSObject
@end
@implementation Thing
+ (long)value
{
	return 42;
}
@end

/* Given a library that defines Idle, it says whether closing that unloads it. */
int main(int argc, char **argv)
{
	long (^value)(void) = ^{
		return send_from_assembly([Thing class]);
	};

	printf("%ld %s", value(), LANGUAGE);
	if (argc > 1) {
		void *library = dlopen(argv[1], RTLD_NOW);

		if (!library || !objc_getClass("Idle") || dlclose(library))
			return 1;
		printf(" %s", objc_getClass("Idle") ? "kept" : "unloaded");
	}
	putchar('\n');
	return 0;
}
