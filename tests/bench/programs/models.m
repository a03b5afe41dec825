// SPDX-License-Identifier: MIT
/* Model objects with properties. */
#include "jobs.h"

@interface Product : NSObject
@property (nonatomic, copy) NSString *name;
@property (nonatomic) long cents;
@end

@implementation Product
@end

@interface LineItem : NSObject
@property (nonatomic, strong) Product *product;
@property (nonatomic) long quantity;
@end

@implementation LineItem

+ (instancetype)itemWithProduct:(Product *)product quantity:(long)quantity
{
	LineItem *item = [[self alloc] init];

	item.product = product;
	item.quantity = quantity;
	return item;
}

@end

@interface Order : NSObject
@property (nonatomic, copy) NSString *customer;
@property (nonatomic, strong) NSMutableArray<LineItem *> *items;
@end

@implementation Order

- (instancetype)initWithCustomer:(NSString *)customer
{
	self = [super init];
	if (self) {
		_customer = [customer copy];
		_items = [NSMutableArray array];
	}
	return self;
}

- (long)total
{
	long total = 0;

	for (LineItem *item in self.items)
		total += item.product.cents * item.quantity;
	return total;
}

@end

unsigned long orders(long size)
{
	NSMutableArray<Product *> *catalogue = [NSMutableArray array];
	NSMutableArray<Order *> *book = [NSMutableArray array];
	unsigned long seed = 1, sum = 0;

	for (long i = 0; i < 50; i++) {
		Product *product = [Product new];

		product.name = word_for(i);
		product.cents = 99 + draw(&seed, 5000);
		[catalogue addObject:product];
	}
	for (long i = 0; i < size; i++) {
		Order *order =
			[[Order alloc] initWithCustomer:catalogue[i % 50].name];

		for (long n = draw(&seed, 8); n >= 0; n--) {
			Product *product = catalogue[draw(&seed, 50)];

			[order.items
				addObject:[LineItem itemWithProduct:product
							   quantity:n + 1]];
		}
		[book addObject:order];
	}
	for (Order *order in book)
		sum = mix(sum, order.total + order.customer.length);
	return sum;
}

@interface TreeNode : NSObject
@property (nonatomic, strong) TreeNode *left, *right;
@property (nonatomic, weak) TreeNode *parent;
@property (nonatomic) long key;
@end

@implementation TreeNode

- (TreeNode *)insert:(long)key
{
	TreeNode *child = key < self.key ? self.left : self.right;

	if (child)
		return [child insert:key];
	child = [TreeNode new];
	child.key = key;
	child.parent = self;
	if (key < self.key)
		self.left = child;
	else
		self.right = child;
	return child;
}

- (long)depth
{
	long depth = 0;

	for (TreeNode *node = self.parent; node; node = node.parent)
		depth++;
	return depth;
}

- (unsigned long)addTo:(unsigned long)sum
{
	if (self.left)
		sum = [self.left addTo:sum];
	sum = mix(sum, self.key);
	return self.right ? [self.right addTo:sum] : sum;
}

@end

unsigned long tree(long size)
{
	TreeNode *root = [TreeNode new];
	unsigned long seed = 2, sum = 0;

	root.key = 500000;
	for (long i = 0; i < size; i++)
		sum += [root insert:draw(&seed, 1000000)].depth;
	return [root addTo:sum];
}

@interface Person : NSObject
@property (nonatomic, copy) NSString *name;
@property (nonatomic, strong) NSNumber *age;
@property (nonatomic) long serial;
@end

@implementation Person
@end

unsigned long sort(long size)
{
	NSMutableArray<Person *> *people = [NSMutableArray array];
	unsigned long seed = 3, sum = 0;

	for (long i = 0; i < size; i++) {
		Person *person = [Person new];

		person.name = word_for(draw(&seed, 1000));
		person.age = @(draw(&seed, 90));
		person.serial = i;
		[people addObject:person];
	}
	[people sortUsingComparator:^NSComparisonResult(Person *a, Person *b) {
		NSComparisonResult order = [a.age compare:b.age];

		if (order != NSOrderedSame)
			return order;
		return a.serial < b.serial ? NSOrderedAscending :
					     NSOrderedDescending;
	}];
	for (Person *person in people)
		sum = mix(sum, person.serial + person.name.length);
	return sum;
}
