// SPDX-License-Identifier: MIT
/* <objc/thr.h> and @synchronized. */

#include <objc/objc-sync.h>
#include <objc/thr.h>
#include <pthread.h>

#include "root.h"

#define WORKERS 4
#define ROUNDS 2000

static objc_mutex_t mutex;
static objc_condition_t condition;
static int done, callbacks, stray_data;
static long by_mutex, by_monitor;

static void count_callback(void)
{
	callbacks++;
}

/* Loses counts unless the caller keeps other threads out. */
static void count_slowly(long *count, int round)
{
	long before = *count;

	if (!(round % 100))
		objc_thread_yield();
	*count = before + 1;
}

@interface Worker : Root
@end

@implementation Worker

- (void)work:(id)monitor
{
	int stray = !!objc_thread_get_data();

	objc_thread_set_data(self);
	for (int i = 0; i < ROUNDS; i++) {
		@synchronized(monitor) {
			@synchronized(monitor) {
				count_slowly(&by_monitor, i);
			}
		}
		objc_mutex_lock(mutex);
		count_slowly(&by_mutex, i);
		objc_mutex_unlock(mutex);
	}

	objc_mutex_lock(mutex);
	stray_data += stray || objc_thread_get_data() != self;
	done++;
	objc_condition_broadcast(condition);
	objc_mutex_unlock(mutex);
	objc_thread_exit();
	abort();
}

@end

static void *meddle(void *monitor)
{
	objc_thread_add();
	show(objc_mutex_trylock(mutex));
	show(objc_mutex_unlock(mutex));
	show(objc_condition_wait(condition, mutex));
	show(objc_sync_exit([Root new]));
	show(objc_thread_id() == (objc_thread_t)pthread_self());
	objc_thread_remove();
	objc_thread_exit();
	return NULL;
}

static void use_locks(id monitor)
{
	pthread_t thread;
	void *result;

	show(objc_mutex_unlock(mutex));
	show(objc_mutex_lock(mutex));
	show(objc_mutex_trylock(mutex));
	show(mutex->owner == objc_thread_id());
	show(mutex->depth);
	show(objc_condition_wait(condition, mutex));
	show(objc_sync_enter(monitor));
	pthread_create(&thread, NULL, meddle, monitor);
	pthread_join(thread, &result);
	show(result == &__objc_thread_exit_status);
	show(objc_sync_exit(monitor));
	show(objc_sync_enter(nil));
	show(objc_sync_exit(nil));
	show(objc_mutex_unlock(mutex));
	show(objc_mutex_unlock(mutex));
	show(objc_condition_signal(condition));
	show(objc_condition_deallocate(condition));
	show(objc_mutex_deallocate(mutex));

	show(objc_mutex_lock(NULL));
	show(objc_mutex_trylock(NULL));
	show(objc_mutex_unlock(NULL));
	show(objc_mutex_deallocate(NULL));
	show(objc_condition_signal(NULL));
	show(objc_condition_broadcast(NULL));
	show(objc_condition_wait(NULL, NULL));
}

int main(void)
{
	id monitor = [Root new];

	mutex = objc_mutex_allocate();
	condition = objc_condition_allocate();
	show(!objc_set_thread_callback(count_callback));
	show(objc_thread_set_data(monitor));
	show(objc_thread_set_priority(OBJC_THREAD_BACKGROUND_PRIORITY));
	show(objc_thread_get_priority());

	objc_mutex_lock(mutex);
	for (int i = 0; i < WORKERS; i++)
		show(!objc_thread_detach(@selector(work:), [Worker new],
					 monitor));
	while (done < WORKERS)
		objc_condition_wait(condition, mutex);
	objc_mutex_unlock(mutex);
	show(by_mutex);
	show(by_monitor);
	show(callbacks);
	show(stray_data);
	show(objc_thread_get_data() == monitor);

	use_locks(monitor);
	show(__objc_init_thread_system());
}
