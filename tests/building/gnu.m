// SPDX-License-Identifier: MIT
/*
 * For GCC's runtime: a library, or with PROGRAM an executable, that has a class
 * and a category.
 */
#include <objc/runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

Class objc_lookup_class(const char *name);

__attribute__((objc_root_class))
@interface Plain {
	Class isa;
}
@end
@interface Plain (Answer)
+ (int)answer;
@end

@implementation Plain
@end
@implementation Plain (Answer)
+ (int)answer
{
	return 42;
}
@end

int ask_idle(void)
{
	return [Plain answer];
}

#ifdef PROGRAM
/* A class message is fast because a literal's address stands for its text. */
static int literal_is_known_by_address(void)
{
	static const char name[] = "Plain";
	char *page = (char *)((uintptr_t)name & -getpagesize());
	Class cls = objc_lookup_class(name);

	if (mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC))
		return 0;
	*(volatile char *)name = '?';
	return cls && objc_lookup_class(name) == cls;
}

int main(void)
{
	printf("%d %d\n", ask_idle(), literal_is_known_by_address());
	return 0;
}
#endif
