// SPDX-License-Identifier: MIT
/* Shows a text file in a window: viewer FILE. It needs -framework Cocoa. */
#import <Cocoa/Cocoa.h>

@interface Viewer : NSObject <NSApplicationDelegate>
@property (strong) NSWindow *window;
@end

@implementation Viewer

- (BOOL)application:(NSApplication *)application openFile:(NSString *)path
{
	NSString *text = [NSString stringWithContentsOfFile:path
						   encoding:NSUTF8StringEncoding
						      error:NULL];
	NSRect frame = NSMakeRect(100, 100, 480, 320);
	NSTextView *view = [[NSTextView alloc] initWithFrame:frame];

	if (!text)
		return NO;
	view.string = text;
	self.window = [[NSWindow alloc]
		initWithContentRect:frame
			  styleMask:NSWindowStyleMaskTitled |
				    NSWindowStyleMaskClosable
			    backing:NSBackingStoreBuffered
			      defer:NO];
	self.window.releasedWhenClosed = NO;
	self.window.title = path.lastPathComponent;
	self.window.contentView = view;
	[self.window makeKeyAndOrderFront:nil];
	return YES;
}

- (BOOL)applicationShouldTerminateAfterLastWindowClosed:(id)application
{
	return YES;
}

@end

int main(void)
{
	@autoreleasepool {
		NS_VALID_UNTIL_END_OF_SCOPE Viewer *viewer = [Viewer new];

		NSApplication.sharedApplication.delegate = viewer;
		[NSApp run];
	}
	return 0;
}
