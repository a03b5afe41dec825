// SPDX-License-Identifier: MIT
/* Starting the library. */

#include "builtin.h"
#include "core/base/exclusive.h"
#include "core/base/options.h"
#include "core/kernel/fork.h"
#include "core/kernel/startup.h"
#include "define.h"
#include "gnu/class/class.h"
#include "gnu/object/zombie.h"
#include "gnu/thread/lock.h"
#include "start.h"
#include "wait.h"

/* It also tells this library from GCC's: see core/base/exclusive.c. */
KOBJC_EXPORT const int kobjc_module_version = KOBJC_MODULE_VERSION;

static const struct kobjc_binary *library;

static const char *class_name(void *cls)
{
	return class_getName(cls);
}

static void set_table(void *cls, const struct kobjc_table *table)
{
	kobjc_class_set_table(cls, table);
}

static void start(void)
{
	struct kobjc_batch batch = {};

	/* No ivar ever slides, and a root class has no +initialize for free. */
	kobjc_front_end = (struct kobjc_front_end){
		.miss_imp = KOBJC_MISS_MARKER,
		.forward_imp = KOBJC_FORWARD_MARKER,
		.nop_imp = KOBJC_FORWARD_MARKER,
		.class_name = class_name,
		.set_table = set_table,
	};
	kobjc_read_options();
	kobjc_defer_startup(kobjc_send_early_batches);
	kobjc_watch_forks();
	kobjc_guard_locks_across_fork();

	kobjc_object_class = &kobjc_builtin_classes[KOBJC_OBJECT];
	kobjc_protocol_class = &kobjc_builtin_classes[KOBJC_PROTOCOL];
	if (kobjc_keeps_zombies())
		kobjc_start_zombies();

	KOBJC_HOLD(kobjc_table_lock);
	kobjc_batch_add_selectors(&batch, kobjc_own_selectors, library);
	for (int i = 0; i < KOBJC_BUILTIN_CLASSES; i++) {
		kobjc_declare_class(&kobjc_builtin_classes[i]);
		kobjc_await_superclass(&batch, &kobjc_builtin_classes[i],
				       library);
	}
	kobjc_batch_send(&batch);
}

/* The dynamic loader is asked first, since pthread_once() is a lock too. */
__attribute__((constructor)) void kobjc_start_library(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (!__atomic_load_n(&library, __ATOMIC_ACQUIRE)) {
		kobjc_refuse_other_front_end();
		__atomic_store_n(&library, kobjc_binary_pin(&library),
				 __ATOMIC_RELEASE);
	}
	pthread_once(&once, start);
}
