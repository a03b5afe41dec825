// SPDX-License-Identifier: MIT
/* Objects that pass between threads, and that threads use at once. */
#include "jobs.h"

#define BATCH 100

@interface Sample : NSObject
@property (nonatomic, strong) NSNumber *value;
@property (nonatomic, strong) Sample *previous;
@end

@implementation Sample
@end

static NSArray<Sample *> *take_samples(long first, long count)
{
	NSMutableArray<Sample *> *samples = [NSMutableArray array];

	for (long i = 0; i < count; i++) {
		Sample *sample = [Sample new];

		sample.value = @((first + i) * 7919 % 10007);
		sample.previous = i % BATCH ? samples.lastObject : nil;
		[samples addObject:sample];
	}
	return samples;
}

static NSArray<Sample *> *differences(NSArray<Sample *> *samples)
{
	NSMutableArray<Sample *> *result = [NSMutableArray array];

	for (Sample *sample in samples) {
		Sample *change = [Sample new];

		change.value = @(sample.value.longValue -
				 sample.previous.value.longValue);
		change.previous = sample;
		[result addObject:change];
	}
	return result;
}

static unsigned long weigh(NSArray<Sample *> *changes)
{
	unsigned long sum = 0;

	for (Sample *change in changes)
		sum = mix(sum, change.value.longValue *
				       change.previous.value.longValue);
	return sum;
}

unsigned long pipeline(long size)
{
	dispatch_queue_t filter = dispatch_queue_create("filter", NULL);
	dispatch_queue_t sink = dispatch_queue_create("sink", NULL);
	dispatch_group_t group = dispatch_group_create();
	__block unsigned long sum = 0;

	for (long i = 0; i < size; i += BATCH) {
		NSArray<Sample *> *samples = take_samples(i, BATCH);

		dispatch_group_async(group, filter, ^{
			@autoreleasepool {
				NSArray<Sample *> *changes =
					differences(samples);

				dispatch_group_async(group, sink, ^{
					sum = mix(sum, weigh(changes));
				});
			}
		});
	}
	dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
	return sum;
}

/* Both threads read the same samples, and so count the same objects. */
unsigned long sharing(long size)
{
	NSArray<Sample *> *samples = take_samples(0, size);
	dispatch_group_t group = dispatch_group_create();
	unsigned long (^work)(void) = ^{
		unsigned long sum = 0;

		for (int round = 0; round < 10; round++) {
			@autoreleasepool {
				sum += weigh(differences(samples));
			}
		}
		return sum;
	};
	__block unsigned long theirs;
	unsigned long ours;

	dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{
		theirs = work();
	});
	ours = work();
	dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
	return mix(ours, theirs);
}
