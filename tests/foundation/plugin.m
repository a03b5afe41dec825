// SPDX-License-Identifier: MIT
/* Uses what the runtime and Base both define. It is a plug-in, or with MAIN a program. */
#import <Foundation/Foundation.h>

void report(id earlier)
{
	@autoreleasepool {
		NSMutableArray *list = [NSMutableArray arrayWithObject:earlier];

		@try {
			for (id each in list)
				[list addObject:each];
		} @catch (NSException *exception) {
			printf("%s %s %s\n", exception.name.UTF8String,
			       [earlier className].UTF8String,
			       [@"literal" uppercaseString].UTF8String);
		}
	}
}

#ifdef MAIN
int main(void)
{
	report([NSObject new]);
	return 0;
}
#endif
