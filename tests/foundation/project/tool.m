// SPDX-License-Identifier: MIT
/* Prints the name of the bundle that each class belongs to. */
#import <Foundation/Foundation.h>

static void print_home(Class cls)
{
	NSString *path = [NSBundle bundleForClass:cls].bundlePath;

	printf("%s %s\n", class_getName(cls),
	       path.lastPathComponent.UTF8String);
}

int main(int argc, char **argv)
{
	@autoreleasepool {
		print_home(NSClassFromString(@"Kit"));
		print_home([NSBundle bundleWithPath:@(argv[1])].principalClass);
		printf("%d\n", [NSTimeZone abbreviationDictionary].count > 0);
	}
	return 0;
}
