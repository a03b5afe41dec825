/* SPDX-License-Identifier: MIT */
/* General locks, outermost first. The program's code runs under none. */
#ifndef KOBJC_CORE_BASE_LOCK_H
#define KOBJC_CORE_BASE_LOCK_H

#include <pthread.h>

/*
 * Makes "add this unless it is there" one step. It comes before every other
 * lock of the library, and readers never take it.
 */
extern pthread_mutex_t kobjc_edit_lock;

/* Makes "keep this name unless the kernel has it" one step. */
extern pthread_mutex_t kobjc_name_lock;

/* Guards the trees and lists of the layers above. A leaf. */
extern pthread_mutex_t kobjc_tree_lock;

static inline pthread_mutex_t *kobjc_hold(pthread_mutex_t *lock)
{
	pthread_mutex_lock(lock);
	return lock;
}

static inline void kobjc_let_go(pthread_mutex_t **lock)
{
	pthread_mutex_unlock(*lock);
}

/* Holds @lock to the end of the enclosing block. */
#define KOBJC_HOLD(lock)                               \
	__attribute__((cleanup(kobjc_let_go), unused)) \
	pthread_mutex_t *held = kobjc_hold(&(lock))

#endif /* KOBJC_CORE_BASE_LOCK_H */
