// SPDX-License-Identifier: MIT
/* GCD, operations and the run loop. */
#include "foundation.h"

@interface Worker : NSObject
@property (strong) dispatch_queue_t queue;
@end

@implementation Worker
@end

static void signal_finalized(void *semaphore)
{
	dispatch_semaphore_signal((__bridge dispatch_semaphore_t)semaphore);
}

TEST(arc_owns_dispatch_objects)
{
	dispatch_semaphore_t finalized = dispatch_semaphore_create(0);
	__weak dispatch_queue_t weak;

	@autoreleasepool {
		NS_VALID_UNTIL_END_OF_SCOPE Worker *worker = [Worker new];

		worker.queue = dispatch_queue_create("test", NULL);
		weak = worker.queue;
		dispatch_set_context(weak, (__bridge void *)finalized);
		dispatch_set_finalizer_f(weak, signal_finalized);
		CHECK([weak.description
			hasPrefix:@"<OS_dispatch_queue_serial"]);
	}
	CHECK(!weak);
	CHECK(!dispatch_semaphore_wait(finalized,
				       dispatch_time(DISPATCH_TIME_NOW,
						     60 * NSEC_PER_SEC)));
}

TEST(collections_hold_every_kind_of_dispatch_object)
{
	dispatch_queue_t global = dispatch_get_global_queue(0, 0);
	dispatch_source_t timer = dispatch_source_create(
		DISPATCH_SOURCE_TYPE_TIMER, 0, 0, global);
	NSArray *all = @[
		global, timer, dispatch_get_main_queue(),
		dispatch_group_create(), dispatch_semaphore_create(0),
		DISPATCH_QUEUE_CONCURRENT,
		dispatch_queue_create("wide", DISPATCH_QUEUE_CONCURRENT),
		dispatch_data_empty,
		dispatch_data_create("x", 1, NULL,
				     DISPATCH_DATA_DESTRUCTOR_DEFAULT),
		dispatch_io_create_with_path(DISPATCH_IO_STREAM, "/dev/null", 0,
					     0, global,
					     ^(int error){
					     })
	];

	dispatch_resume(timer);
	CHECK_EQ([NSSet setWithArray:all].count, 10);
}

TEST(objects_pass_between_threads)
{
	dispatch_queue_t serial = dispatch_queue_create("serial", NULL);
	NSMutableArray *results = [NSMutableArray new];

	dispatch_apply(200, dispatch_get_global_queue(0, 0), ^(size_t i) {
		NSString *text = [NSString stringWithFormat:@"%zu", i];

		dispatch_sync(serial, ^{
			[results addObject:text];
		});
	});
	CHECK_TEXT([results valueForKeyPath:@"@sum.intValue"], "19900");
}

TEST(a_work_item_can_have_its_own_pool)
{
	dispatch_queue_t queue = dispatch_queue_create(
		"pooled",
		dispatch_queue_attr_make_with_autorelease_frequency(
			NULL, DISPATCH_AUTORELEASE_FREQUENCY_WORK_ITEM));

	dispatch_async(queue, ^{
		[NSArray arrayWithObject:[Node named:@"pooled"]];
	});
	dispatch_sync(queue, ^{
		CHECK_EVENTS("pooled");
	});
}

TEST(the_run_loop_serves_the_main_queue)
{
	__block bool on_main = false, is_done = false;

	dispatch_async(dispatch_get_global_queue(0, 0), ^{
		dispatch_after(dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC),
			       dispatch_get_main_queue(), ^{
				       on_main = NSThread.isMainThread;
				       is_done = true;
			       });
	});
	CHECK(run_until(^{
		return is_done;
	}));
	CHECK(on_main);
}

TEST(a_timer_keeps_its_block)
{
	__block bool has_fired = false;

	[NSTimer scheduledTimerWithTimeInterval:0.001
					repeats:NO
					  block:^(NSTimer *timer) {
						  has_fired = true;
					  }];
	CHECK(run_until(^{
		return has_fired;
	}));
}

TEST(operations_wait_for_their_dependencies)
{
	NSOperationQueue *queue = [NSOperationQueue new];
	NSMutableArray<NSOperation *> *chain = [NSMutableArray new];

	for (int i = 0; i < 3; i++) {
		[chain addObject:[NSBlockOperation blockOperationWithBlock:^{
			       event("%d", i);
		       }]];
		if (i)
			[chain[i - 1] addDependency:chain[i]];
	}
	[queue addOperations:chain waitUntilFinished:YES];
	CHECK_EVENTS("2 1 0");
}
