// SPDX-License-Identifier: MIT
/* A program without Foundation, which then opens a plug-in that has it. */
#include <dlfcn.h>
#include <objc/NSObject.h>

int main(int argc, char **argv)
{
	id earlier = [NSObject new];
	void (*report)(id earlier) =
		dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "report");

	report(earlier);
	return 0;
}
