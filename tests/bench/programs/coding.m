// SPDX-License-Identifier: MIT
/* Key paths, JSON and archives. */
#include "jobs.h"

@interface Employee : NSObject <NSCoding>
@property (nonatomic, copy) NSString *name;
@property (nonatomic) long salary;
@property (nonatomic, strong) Employee *manager;
@property (nonatomic, copy) NSArray<NSString *> *skills;
@end

@implementation Employee

- (instancetype)initWithCoder:(NSCoder *)coder
{
	self = [super init];
	if (self) {
		_name = [coder decodeObjectForKey:@"name"];
		_salary = [coder decodeIntegerForKey:@"salary"];
		_manager = [coder decodeObjectForKey:@"manager"];
		_skills = [coder decodeObjectForKey:@"skills"];
	}
	return self;
}

- (void)encodeWithCoder:(NSCoder *)coder
{
	[coder encodeObject:self.name forKey:@"name"];
	[coder encodeInteger:self.salary forKey:@"salary"];
	[coder encodeObject:self.manager forKey:@"manager"];
	[coder encodeObject:self.skills forKey:@"skills"];
}

@end

static NSArray<Employee *> *hire(long size)
{
	NSMutableArray<Employee *> *staff = [NSMutableArray array];
	unsigned long seed = 10;

	for (long i = 0; i < size; i++) {
		Employee *employee = [Employee new];

		employee.name = word_for(i);
		employee.salary = 30000 + draw(&seed, 70000);
		employee.manager = i ? staff[i / 8] : nil;
		employee.skills =
			@[word_for(draw(&seed, 40)), word_for(draw(&seed, 40))];
		[staff addObject:employee];
	}
	return staff;
}

static unsigned long payroll(NSArray<Employee *> *staff)
{
	unsigned long sum = 0;

	for (Employee *each in staff)
		sum = mix(sum, each.salary + each.manager.salary +
				       each.name.length +
				       each.skills.lastObject.length);
	return sum;
}

unsigned long keypaths(long size)
{
	NSArray<Employee *> *staff = hire(size);

	for (Employee *employee in staff) {
		NSNumber *above = [employee valueForKeyPath:@"manager.salary"];
		NSNumber *own = [employee valueForKey:@"salary"];

		[employee setValue:@(own.longValue + above.longValue / 10)
			    forKey:@"salary"];
		[employee
			setValue:[employee valueForKeyPath:@"manager.manager.name"] ?:
					 @"nobody"
			  forKey:@"name"];
	}
	return mix(payroll(staff),
		   [[staff valueForKeyPath:@"@max.salary"] longValue]);
}

unsigned long json(long size)
{
	NSMutableArray<NSDictionary *> *records = [NSMutableArray array];
	NSMutableArray<Employee *> *staff = [NSMutableArray array];
	NSData *data;

	for (Employee *each in hire(size))
		[records addObject:@{
			@"name": each.name,
			@"salary": @(each.salary),
			@"skills": each.skills
		}];
	data = [NSJSONSerialization dataWithJSONObject:records
					       options:0
						 error:NULL];
	for (NSDictionary *record in
	     [NSJSONSerialization JSONObjectWithData:data
					     options:0
					       error:NULL]) {
		Employee *employee = [Employee new];

		employee.name = record[@"name"];
		employee.salary = [record[@"salary"] longValue];
		if ([record[@"skills"] isKindOfClass:NSArray.class])
			employee.skills = record[@"skills"];
		[staff addObject:employee];
	}
	return payroll(staff);
}

/* Many documents, since Base takes quadratic time to write a single one. */
unsigned long archive(long size)
{
	NSMutableArray<NSData *> *documents = [NSMutableArray array];
	unsigned long sum = 0;

	for (long i = 0; i < size; i++) {
		@autoreleasepool {
			[documents addObject:[NSKeyedArchiver
						     archivedDataWithRootObject:
							     hire(3 + i % 5)]];
		}
	}
	for (NSData *document in documents) {
		@autoreleasepool {
			sum = mix(sum,
				  payroll([NSKeyedUnarchiver
					  unarchiveObjectWithData:document]));
		}
	}
	return sum;
}
