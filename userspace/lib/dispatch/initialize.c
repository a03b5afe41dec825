// SPDX-License-Identifier: MIT
/* The calling thread's part in +initialize. */

#include <errno.h>
#include <stdlib.h>

#include "initialize.h"
#include "kernel/device.h"
#include "kernel/options.h"
#include "kernel/report.h"
#include "kernel/request.h"
#include "kernel/sanitizer.h"

#define MAX_PRIVATE_TABLES 256

/* A signal handler on the same thread may be reading it at any point. */
struct private_tables {
	/* A class that has gone may leave its address to another. */
	uint64_t names_generation;
	unsigned int count;
	struct {
		void *cls;
		const struct kobjc_table *table;
	} entries[MAX_PRIVATE_TABLES];
};

/* Exists only inside a +initialize that has sent to a class not yet done. */
static __thread struct private_tables *private_tables;

static uint64_t names_generation(void)
{
	return __atomic_load_n(&kobjc_arena->names_generation,
			       __ATOMIC_ACQUIRE);
}

static unsigned int index_of(const struct private_tables *tables, void *cls)
{
	unsigned int i = 0;

	while (i < tables->count && tables->entries[i].cls != cls)
		i++;
	return i;
}

const struct kobjc_table *kobjc_private_table(void *cls)
{
	const struct private_tables *tables = private_tables;
	unsigned int i;

	if (!tables || tables->names_generation != names_generation())
		return NULL;
	i = index_of(tables, cls);
	return i < tables->count ? tables->entries[i].table : NULL;
}

static void forget_private_tables(void)
{
	struct private_tables *tables = private_tables;

	private_tables = NULL;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	free(tables);
}

/* Without memory for it, the thread only goes on asking the kernel. */
void kobjc_keep_private_table(void *cls, const struct kobjc_table *table)
{
	struct private_tables *tables = private_tables;
	unsigned int i;

	if (!tables || tables->names_generation != names_generation() ||
	    tables->count == MAX_PRIVATE_TABLES) {
		forget_private_tables();
		tables = malloc(sizeof(*tables));
		if (!tables)
			return;
		tables->names_generation = names_generation();
		tables->count = 0;
	}

	i = index_of(tables, cls);
	tables->entries[i].cls = cls;
	tables->entries[i].table = table;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (i == tables->count)
		tables->count++;
	private_tables = tables;
}

static void end_call(void *cls, const char *how)
{
	/* For those who message its instances, and those who message it. */
	kobjc_happens_before(cls);
	kobjc_happens_before(*(void **)cls);
	forget_private_tables();
	if (kobjc_options[KOBJC_PRINT_INITIALIZE_METHODS])
		kobjc_report("INITIALIZE: %s +[%s initialize]", how,
			     kobjc_front_end.class_name(cls));
}

/* An exception, a cancellation or pthread_exit() also ends a +initialize. */
static void report_if_unwound(void **running)
{
	struct kobjc_lookup request = { .initialized =
						kobjc_address(*running) };

	if (!*running)
		return;
	end_call(*running, "unwound from");
	kobjc_request(LOOKUP, &request);
}

void kobjc_call_initialize(struct kobjc_lookup *reply, const void *sel)
{
	void (*method)(void *cls, const void *sel) = kobjc_pointer(reply->imp);
	void *cls = kobjc_pointer(reply->receiver);
	void *running __attribute__((cleanup(report_if_unwound))) = cls;

	if (kobjc_options[KOBJC_PRINT_INITIALIZE_METHODS])
		kobjc_report("INITIALIZE: calling +[%s initialize]",
			     kobjc_front_end.class_name(cls));

	method(running, sel);
	running = NULL;

	end_call(cls, "finished");
	reply->initialized = reply->receiver;
}

/* The reply has nothing to store, so it need not pass the fork gate. */
void kobjc_wait_for_initialize(void *cls)
{
	struct kobjc_subject request = {
		.header.size = sizeof(request),
		.cls = kobjc_address(cls),
	};
	int error = kobjc_device_send(KOBJC_IOC_WAIT, &request.header);

	/* A cycle that closed since the lookup is found here. */
	if (request.header.status & KOBJC_STATUS_NOTICES)
		kobjc_print_notices();
	if (error != -EINTR)
		kobjc_die_on(error, &request.header, "wait for +initialize");
}
