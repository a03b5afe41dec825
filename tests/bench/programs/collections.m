// SPDX-License-Identifier: MIT
/* Dictionaries, boxed numbers and strings. */
#include "jobs.h"

NSString *word_for(long number)
{
	long length = 4 + number % 6 * 2;
	char text[16] = "";

	for (long i = 0; i < length; i += 2, number /= 7) {
		text[i] = "bdfgklmnprstv"[(number + i) % 13];
		text[i + 1] = "aeiou"[(number + i) % 5];
	}
	return @(text);
}

unsigned long words(long size)
{
	NSMutableDictionary<NSString *, NSNumber *> *counts =
		[NSMutableDictionary dictionary];
	NSMutableArray<NSString *> *vocabulary = [NSMutableArray array];
	unsigned long seed = 4, sum = 0;

	for (long i = 0; i < size / 20; i++)
		[vocabulary addObject:word_for(i)];
	for (long i = 0; i < size; i++) {
		NSString *word =
			vocabulary[draw(&seed, 1 + draw(&seed, size / 20))];

		counts[word] = @(counts[word].integerValue + 1);
	}
	for (NSString *word in counts)
		sum += word.length * counts[word].integerValue;
	return sum;
}

unsigned long numbers(long size)
{
	NSMutableArray<NSNumber *> *readings = [NSMutableArray array];
	NSMutableArray<NSNumber *> *means = [NSMutableArray array];
	NSCountedSet *histogram = [NSCountedSet set];
	unsigned long seed = 5, sum = 0;

	for (long i = 0; i < size; i++)
		[readings addObject:@((double)draw(&seed, 100000) / 100)];
	for (long i = 4; i < size; i++) {
		double total = 0;

		for (long back = 0; back < 5; back++)
			total += readings[i - back].doubleValue;
		[means addObject:@(total / 5)];
	}
	for (NSNumber *mean in means)
		[histogram addObject:@(mean.integerValue / 10)];
	for (NSNumber *bin in histogram)
		sum += bin.integerValue * [histogram countForObject:bin];
	return sum;
}

unsigned long strings(long size)
{
	NSMutableString *report = [NSMutableString string];
	unsigned long seed = 6, sum = 0;

	for (long i = 0; i < size; i++) {
		@autoreleasepool {
			NSString *line = [NSString
				stringWithFormat:@"%@,%ld,%@", word_for(i),
						 draw(&seed, 1000),
						 word_for(i * 7)];
			NSArray<NSString *> *fields =
				[line componentsSeparatedByString:@","];

			if ([fields[0] hasPrefix:@"b"] ||
			    [fields[2] isEqualToString:fields[0]])
				continue;
			sum += fields[1].integerValue;
			[report appendString:[fields[2] stringByAppendingString:
								@" "]];
			[report appendString:[fields[0] substringToIndex:3]
						     .uppercaseString];
		}
	}
	return mix(sum, report.length);
}
