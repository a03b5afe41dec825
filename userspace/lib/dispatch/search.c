// SPDX-License-Identifier: MIT
/* Having the kernel search for a method, in terms that suit either ABI. */

#include <errno.h>

#include "initialize.h"
#include "kernel/device.h"
#include "kernel/gate.h"
#include "kernel/report.h"
#include "kernel/request.h"
#include "search.h"

static void die_of(int error, const struct kobjc_lookup *request)
{
	void *culprit = kobjc_pointer(request->header.culprit);
	const char *name = kobjc_pointer(request->selector);

	if (error == -ENOENT && request->header.culprit == request->cls)
		kobjc_fatal(
			"cannot look up %s: %p is not a class; is the receiver a freed object, or no object at all?",
			name, culprit);
	if (error == -EOWNERDEAD)
		kobjc_fatal(
			"cannot send %s: +[%s initialize] was running on another thread when the process forked",
			name, kobjc_front_end.class_name(culprit));
	kobjc_die_on(error, &request->header, "look up a method");
}

/*
 * A signal handler must not wait for a fork: it may have interrupted malloc(),
 * whose locks the fork takes next. An IMP means the same in the child, so it is
 * used at once, and the rest of the reply is done without.
 */
static bool passes_gate(const struct kobjc_lookup *reply)
{
	if (reply->action != KOBJC_ACTION_INITIALIZE &&
	    !(reply->header.flags & KOBJC_LOOKUP_METHOD))
		return kobjc_gate_is_open();
	kobjc_gate_pass();
	return true;
}

bool kobjc_search(struct kobjc_lookup *request)
{
	void *cls = kobjc_pointer(request->cls);

	for (;;) {
		int error = kobjc_request(LOOKUP, request);

		/* No class has a method for what is not a selector. */
		if (error == -ENOMSG) {
			request->action = KOBJC_ACTION_FORWARD;
			return false;
		}
		if (error)
			die_of(error, request);
		if (request->action != KOBJC_ACTION_WAIT)
			break;
		kobjc_wait_for_initialize(cls);
	}

	if (!passes_gate(request))
		return false;
	if (request->private_table)
		kobjc_keep_private_table(cls,
					 kobjc_pointer(request->private_table));
	return true;
}
