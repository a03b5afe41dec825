// SPDX-License-Identifier: MIT
/* Blocks, delegates, observers and notifications. */
#include "jobs.h"

@interface Promise : NSObject
@property (nonatomic, strong) NSMutableArray<void (^)(id)> *callbacks;
@end

@implementation Promise

- (Promise *)then:(id (^)(id))transform
{
	Promise *next = [Promise new];

	if (!self.callbacks)
		self.callbacks = [NSMutableArray array];
	[self.callbacks addObject:^(id value) {
		[next fulfill:transform(value)];
	}];
	return next;
}

- (void)fulfill:(id)value
{
	for (void (^callback)(id) in self.callbacks)
		callback(value);
	self.callbacks = nil;
}

@end

unsigned long blocks(long size)
{
	NSMutableArray<Promise *> *pending = [NSMutableArray array];
	__block unsigned long sum = 0;

	for (long i = 0; i < size; i++) {
		Promise *promise = [Promise new];
		NSNumber *bonus = @(i % 100);

		[[[promise then:^(NSNumber *value) {
			return @(value.longValue + bonus.longValue);
		}] then:^(NSNumber *value) {
			return @[value, bonus];
		}] then:^(NSArray<NSNumber *> *pair) {
			sum = mix(sum, pair[0].longValue * pair[1].longValue);
			return pair;
		}];
		[pending addObject:promise];
	}
	[pending enumerateObjectsUsingBlock:^(Promise *promise, NSUInteger i,
					      BOOL *stop) {
		[promise fulfill:@(i)];
	}];
	return sum;
}

@class Download;

@protocol DownloadDelegate <NSObject>
- (void)download:(Download *)download didReceive:(long)bytes;
@optional
- (void)downloadDidStall:(Download *)download;
- (void)downloadDidFinish:(Download *)download;
@end

@interface Download : NSObject
@property (nonatomic, weak) id<DownloadDelegate> delegate;
@property (nonatomic, copy) void (^completion)(void);
@property (nonatomic) long remaining;
@end

@implementation Download

- (void)receive:(long)bytes
{
	self.remaining -= bytes;
	[self.delegate download:self didReceive:bytes];
	if (!bytes &&
	    [self.delegate respondsToSelector:@selector(downloadDidStall:)])
		[self.delegate downloadDidStall:self];
	if (self.remaining > 0)
		return;
	if ([self.delegate respondsToSelector:@selector(downloadDidFinish:)])
		[self.delegate downloadDidFinish:self];
	self.completion();
}

@end

@interface Screen : NSObject <DownloadDelegate>
@property (nonatomic, strong) Download *download;
@property (nonatomic) unsigned long progress;
@end

@implementation Screen

- (void)start
{
	__weak Screen *weak_self = self;

	self.download = [Download new];
	self.download.delegate = self;
	self.download.remaining = 40;
	self.download.completion = ^{
		weak_self.progress += 1;
	};
}

- (void)download:(Download *)download didReceive:(long)bytes
{
	self.progress = mix(self.progress, bytes);
}

- (void)downloadDidFinish:(Download *)download
{
	self.progress += download.remaining;
}

@end

unsigned long delegates(long size)
{
	NSMutableArray<Screen *> *screens = [NSMutableArray array];
	unsigned long seed = 7, sum = 0;

	for (long i = 0; i < size; i++) {
		[screens addObject:[Screen new]];
		[screens.lastObject start];
	}
	for (Screen *screen in screens) {
		while (screen.download.remaining > 0)
			[screen.download receive:draw(&seed, 9)];
		sum = mix(sum, screen.progress);
	}
	return sum;
}

@interface Stock : NSObject
@property (nonatomic, strong) NSNumber *price;
@property (nonatomic) long volume;
@end

@implementation Stock
@end

@interface Ticker : NSObject
@property (nonatomic) unsigned long sum;
@end

@implementation Ticker

- (void)observeValueForKeyPath:(NSString *)path
		      ofObject:(id)object
			change:(NSDictionary *)change
		       context:(void *)context
{
	self.sum = mix(self.sum, [change[NSKeyValueChangeNewKey] longValue]);
}

- (void)traded:(NSNotification *)note
{
	self.sum += [note.userInfo[@"shares"] longValue] *
		    [(Stock *)note.object volume];
}

@end

unsigned long observing(long size)
{
	NSMutableArray<Stock *> *stocks = [NSMutableArray array];
	NSArray<NSString *> *keys = @[@"price", @"volume"];
	Ticker *ticker = [Ticker new];
	unsigned long seed = 8;

	for (long i = 0; i < size / 20; i++) {
		[stocks addObject:[Stock new]];
		for (NSString *key in keys)
			[stocks[i] addObserver:ticker
				    forKeyPath:key
				       options:NSKeyValueObservingOptionNew
				       context:NULL];
	}
	for (long i = 0; i < size; i++) {
		@autoreleasepool {
			Stock *stock = stocks[draw(&seed, size / 20)];

			stock.price = @(draw(&seed, 10000));
			stock.volume += 100;
		}
	}
	for (Stock *stock in stocks)
		for (NSString *key in keys)
			[stock removeObserver:ticker forKeyPath:key];
	return ticker.sum;
}

unsigned long notifications(long size)
{
	NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
	NSMutableArray<Stock *> *stocks = [NSMutableArray array];
	Ticker *ticker = [Ticker new];
	__block unsigned long count = 0;
	unsigned long seed = 9;
	id token = [center addObserverForName:@"StockDidTrade"
				       object:nil
					queue:nil
				   usingBlock:^(NSNotification *note) {
					   count += note.userInfo.count;
				   }];

	for (long i = 0; i < size / 100; i++) {
		[stocks addObject:[Stock new]];
		stocks[i].volume = i;
		[center addObserver:ticker
			   selector:@selector(traded:)
			       name:@"StockDidTrade"
			     object:stocks[i]];
	}
	for (long i = 0; i < size; i++) {
		@autoreleasepool {
			[center postNotificationName:@"StockDidTrade"
					      object:stocks[draw(&seed,
								 size / 100)]
					    userInfo:@{
						    @"shares": @(i)
					    }];
		}
	}
	[center removeObserver:ticker];
	[center removeObserver:token];
	return mix(ticker.sum, count);
}
