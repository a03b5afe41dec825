// SPDX-License-Identifier: MIT
/* Jobs that show how far a gain carries. Do not profile them, or tune for them. */
#include "jobs.h"

@interface Expression : NSObject
@property (nonatomic, copy) NSString *variable;
@property (nonatomic, strong) Expression *first, *second;
@property (nonatomic) BOOL subtracts;
@end

@implementation Expression

+ (instancetype)expressionOfDepth:(int)depth
			    names:(NSArray<NSString *> *)names
			     seed:(unsigned long *)seed
{
	Expression *expression = [[self alloc] init];

	if (depth) {
		expression.first = [self expressionOfDepth:depth - 1
						     names:names
						      seed:seed];
		expression.second = [self
			expressionOfDepth:(int)draw(seed, depth)
				    names:names
				     seed:seed];
		expression.subtracts = draw(seed, 2) == 1;
	} else {
		expression.variable = names[draw(seed, 3)];
	}
	return expression;
}

- (NSNumber *)valueIn:(NSDictionary<NSString *, NSNumber *> *)scope
{
	long first, second;

	if (self.variable)
		return scope[self.variable];
	first = [self.first valueIn:scope].longValue;
	second = [self.second valueIn:scope].longValue;
	return @(self.subtracts ? first - second : first + second);
}

@end

unsigned long interpreter(long size)
{
	NSArray<NSString *> *names = @[@"width", @"height", @"margin"];
	NSMutableArray<Expression *> *program = [NSMutableArray array];
	unsigned long seed = 11, sum = 0;

	for (long i = 0; i < size; i++)
		[program addObject:[Expression expressionOfDepth:5
							   names:names
							    seed:&seed]];
	for (long i = 0; i < 5; i++) {
		@autoreleasepool {
			NSDictionary *scope = @{
				@"width": @(640 + i),
				@"height": @(480 * i),
				@"margin": @8
			};

			for (Expression *statement in program)
				sum = mix(sum,
					  [statement valueIn:scope].longValue);
		}
	}
	return sum;
}

@interface Town : NSObject
@property (nonatomic, strong) NSMutableArray<Town *> *roads;
@property (nonatomic) long distance;
@end

@implementation Town
@end

static unsigned long distances_from(Town *start)
{
	NSMutableSet<Town *> *seen = [NSMutableSet setWithObject:start];
	NSMutableArray<Town *> *queue = [NSMutableArray arrayWithObject:start];
	unsigned long sum = 0;

	start.distance = 0;
	for (NSUInteger i = 0; i < queue.count; i++) {
		Town *town = queue[i];

		sum += town.distance;
		for (Town *next in town.roads) {
			if ([seen containsObject:next])
				continue;
			next.distance = town.distance + 1;
			[seen addObject:next];
			[queue addObject:next];
		}
	}
	return sum;
}

unsigned long routes(long size)
{
	NSMutableArray<Town *> *towns = [NSMutableArray array];
	unsigned long seed = 12, sum = 0;

	for (long i = 0; i < size; i++) {
		[towns addObject:[Town new]];
		towns[i].roads = [NSMutableArray array];
	}
	for (long i = 0; i < 3 * size; i++)
		[towns[i / 3].roads addObject:towns[draw(&seed, size)]];
	for (long i = 0; i < 4; i++)
		sum = mix(sum, distances_from(towns[i]));
	for (Town *town in towns)
		town.roads = nil;
	return sum;
}

/* Its properties are atomic, as they are by default. */
@interface Entry : NSObject
@property (strong) NSNumber *key;
@property (strong) NSData *contents;
@property (strong) Entry *newer;
@property (weak) Entry *older;
@end

@implementation Entry
@end

@interface RecentCache : NSObject
@property (strong) NSMutableDictionary<NSNumber *, Entry *> *entries;
@property (strong) Entry *oldest, *newest;
@property NSUInteger limit;
@end

@implementation RecentCache

- (void)unlink:(Entry *)entry
{
	if (entry == self.oldest)
		self.oldest = entry.newer;
	if (entry == self.newest)
		self.newest = entry.older;
	entry.older.newer = entry.newer;
	entry.newer.older = entry.older;
	entry.newer = nil;
}

- (NSData *)contentsFor:(NSNumber *)key
{
	@synchronized(self) {
		Entry *entry = self.entries[key];

		if (entry) {
			[self unlink:entry];
		} else {
			self.entries[key] = entry = [Entry new];
			entry.key = key;
			entry.contents = [NSData
				dataWithBytes:"0123456789"
				       length:key.longValue % 10];
		}
		entry.older = self.newest;
		self.newest.newer = entry;
		self.newest = entry;
		if (!self.oldest)
			self.oldest = entry;
		if (self.entries.count > self.limit)
			[self evict];
		return entry.contents;
	}
}

- (void)evict
{
	Entry *entry = self.oldest;

	[self unlink:entry];
	[self.entries removeObjectForKey:entry.key];
}

@end

unsigned long cache(long size)
{
	RecentCache *recent = [RecentCache new];
	unsigned long seed = 13, sum = 0;

	recent.entries = [NSMutableDictionary dictionary];
	recent.limit = size / 10;
	for (long i = 0; i < size; i++) {
		@autoreleasepool {
			sum = mix(sum,
				  [recent contentsFor:@(draw(&seed, size / 5))]
					  .length);
		}
	}
	while (recent.oldest)
		[recent evict];
	return sum;
}

/* Immutable, so each operation returns a new one. */
@interface Vector : NSObject
@property (nonatomic, readonly) long x, y;
@end

@implementation Vector

+ (instancetype)vectorWithX:(long)x y:(long)y
{
	Vector *vector = [[self alloc] init];

	vector->_x = x;
	vector->_y = y;
	return vector;
}

- (Vector *)plus:(Vector *)other
{
	return [Vector vectorWithX:self.x + other.x y:self.y + other.y];
}

- (Vector *)over:(long)divisor
{
	return [Vector vectorWithX:self.x / divisor y:self.y / divisor];
}

@end

@interface Particle : NSObject
@property (nonatomic, strong) Vector *position, *velocity;
@end

@implementation Particle
@end

unsigned long particles(long size)
{
	NSMutableArray<Particle *> *cloud = [NSMutableArray array];
	unsigned long seed = 14, sum = 0;

	for (long i = 0; i < size; i++) {
		[cloud addObject:[Particle new]];
		cloud[i].position = [Vector vectorWithX:i y:draw(&seed, 10000)];
		cloud[i].velocity = [Vector vectorWithX:draw(&seed, 100) y:0];
	}
	for (int step = 0; step < 10; step++) {
		@autoreleasepool {
			for (Particle *each in cloud) {
				each.velocity = [each.velocity
					plus:[each.position over:-16]];
				each.position =
					[each.position plus:each.velocity];
			}
		}
	}
	for (Particle *each in cloud)
		sum = mix(sum, each.position.x + each.position.y);
	return sum;
}
