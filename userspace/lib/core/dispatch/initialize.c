// SPDX-License-Identifier: MIT
/* The calling thread's part in +initialize. */

#include <errno.h>
#include <string.h>

#include "core/base/options.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "core/kernel/device.h"
#include "core/kernel/request.h"
#include "initialize.h"
#include "offer.h"
#include "wait.h"

static void end_call(void *cls, const char *how)
{
	/* For those who message its instances, and those who message it. */
	kobjc_happens_before(cls);
	kobjc_happens_before(*(void **)cls);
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
	kobjc_end_private_tables(*running);
}

void kobjc_call_initialize(struct kobjc_lookup *reply, const void *sel)
{
	void (*method)(void *cls, const void *sel) = kobjc_pointer(reply->imp);
	void *cls = kobjc_pointer(reply->receiver);
	void *running __attribute__((cleanup(report_if_unwound))) = cls;

	kobjc_begin_private_tables(cls);
	kobjc_take_offers(reply);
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
	struct kobjc_marked_wait wait = {
		.mark = kobjc_wait_mark(kobjc_address(&wait)),
		.request.header.size = sizeof(wait.request),
		.request.cls = kobjc_address(cls),
	};
	struct kobjc_header *header = &wait.request.header;
	int error = kobjc_device_send(KOBJC_IOC_WAIT, header);

	/* The stack keeps its bytes after the return. */
	explicit_bzero(&wait.mark, sizeof(wait.mark));

	/* A cycle that closed since the lookup is found here. */
	if (header->status & KOBJC_STATUS_NOTICES)
		kobjc_print_notices();
	if (error != -EINTR)
		kobjc_die_on(error, header, "wait for +initialize");
}
