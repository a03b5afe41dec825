// SPDX-License-Identifier: MIT
/* The two locks of libobjc.so.4, and what fork() does to them. */

#include "core/base/report.h"
#include "lock.h"

static pthread_mutex_t runtime_backend = PTHREAD_MUTEX_INITIALIZER;
static struct objc_mutex runtime_mutex = { .backend = &runtime_backend };

struct objc_mutex *__objc_runtime_mutex = &runtime_mutex;
pthread_mutex_t kobjc_table_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_tables(void)
{
	pthread_mutex_lock(&kobjc_table_lock);
}

static void unlock_tables(void)
{
	pthread_mutex_unlock(&kobjc_table_lock);
}

/* A fork cannot wait for the runtime mutex: a +initialize may never end. */
static void resume_child(void)
{
	unlock_tables();
	if (runtime_mutex.owner == objc_thread_id())
		return;
	runtime_mutex = (struct objc_mutex){ .backend = &runtime_backend };
	pthread_mutex_init(&runtime_backend, NULL);
}

void kobjc_guard_locks_across_fork(void)
{
	if (pthread_atfork(lock_tables, unlock_tables, resume_child))
		kobjc_fatal("out of memory for fork handlers");
}
