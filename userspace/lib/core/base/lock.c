// SPDX-License-Identifier: MIT
/* The library's general locks, and what fork() does to them. */
#include "lock.h"

#include "report.h"

pthread_mutex_t kobjc_edit_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t kobjc_name_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t kobjc_tree_lock = PTHREAD_MUTEX_INITIALIZER;

static void before_fork(void)
{
	pthread_mutex_lock(&kobjc_tree_lock);
}

static void resume_parent(void)
{
	pthread_mutex_unlock(&kobjc_tree_lock);
}

/*
 * fork() cannot wait for the other two, whose holders may be waiting at the
 * fork gate. It need not: an edit shows nothing until its last step.
 */
static void resume_child(void)
{
	pthread_mutex_unlock(&kobjc_tree_lock);
	pthread_mutex_init(&kobjc_edit_lock, NULL);
	pthread_mutex_init(&kobjc_name_lock, NULL);
}

void kobjc_guard_general_locks(void)
{
	if (pthread_atfork(before_fork, resume_parent, resume_child))
		kobjc_fatal("out of memory for fork handlers");
}
