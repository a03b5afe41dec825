// SPDX-License-Identifier: MIT
/* The library's general locks. */
#include "lock.h"

pthread_mutex_t kobjc_edit_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t kobjc_name_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t kobjc_tree_lock = PTHREAD_MUTEX_INITIALIZER;
