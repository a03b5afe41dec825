// SPDX-License-Identifier: MIT
/* Requests to the kernel, with what any reply may call for. */

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "device.h"
#include "error.h"
#include "gate.h"
#include "request.h"
#include "startup.h"

int kobjc_warn_on(int error, const struct kobjc_header *request,
		  const char *action)
{
	char cause[KOBJC_CAUSE_SIZE];

	if (error) {
		kobjc_describe_error(cause, error, request);
		kobjc_report("cannot %s: %s", action, cause);
	}
	return error;
}

void kobjc_die_on(int error, const struct kobjc_header *request,
		  const char *action)
{
	if (kobjc_warn_on(error, request, action))
		abort();
}

/*
 * These may come from a signal handler, which must not wait for a fork.
 * The callers of the first two see to the gate; a list means the same in the child.
 */
static bool may_be_in_handler(unsigned long command, const void *request)
{
	const struct kobjc_list *list = request;

	return command == KOBJC_IOC_LOOKUP ||
	       (command == KOBJC_IOC_GET_SELECTOR &&
		list->header.flags & KOBJC_SELECTOR_EXISTING) ||
	       (command == KOBJC_IOC_LIST &&
		(list->kind == KOBJC_LIST_PROTOCOLS ||
		 list->kind == KOBJC_LIST_PROPERTIES));
}

static bool is_question(unsigned long command,
			const struct kobjc_header *request)
{
	return command == KOBJC_IOC_LOOKUP || command == KOBJC_IOC_LIST ||
	       command == KOBJC_IOC_GET_SELECTOR ||
	       command == KOBJC_IOC_GET_CLASS || command == KOBJC_IOC_SLIDE ||
	       (command == KOBJC_IOC_METHOD_IMP && !request->flags);
}

static int send_gated(unsigned long command, struct kobjc_header *request,
		      uint32_t size)
{
	int error;

	kobjc_start_up();
	request->size = size;
	if (!is_question(command, request))
		kobjc_happens_before(KOBJC_CHANGES);
	error = kobjc_device_send(command, request);
	kobjc_happens_after(KOBJC_CHANGES);
	if (!may_be_in_handler(command, request))
		kobjc_gate_pass();
	return error;
}

/* Unlike dladdr(), takes no lock. */
static const char *origin_of(uint64_t cls)
{
	struct dl_find_object found;

	if (_dl_find_object(kobjc_pointer(cls), &found))
		return "a class made at run time";
	return *found.dlfo_link_map->l_name ? found.dlfo_link_map->l_name :
					      program_invocation_name;
}

static void print_notice(const struct kobjc_notice *notice)
{
	char sign = notice->class_flags & KOBJC_CLASS_META ? '+' : '-';

	switch (notice->kind) {
	case KOBJC_NOTICE_DUPLICATE_NAME:
		kobjc_report(
			"class %s is defined twice, by %s and by %s; the name stays with the first",
			notice->name, origin_of(notice->other),
			origin_of(notice->cls));
		break;
	case KOBJC_NOTICE_ORPHAN:
		kobjc_report(
			"class %s has outlived its superclass %s, which was unloaded",
			notice->name, notice->detail);
		break;
	case KOBJC_NOTICE_CYCLE:
		kobjc_report(
			"+initialize cycle between threads: %s waits for %s, so this thread uses %s before it is initialized",
			notice->name, notice->detail, notice->name);
		break;
	case KOBJC_NOTICE_REALIZED:
		kobjc_report("CLASS: realizing class %s at %p", notice->name,
			     kobjc_pointer(notice->cls));
		break;
	case KOBJC_NOTICE_ATTACHED:
		kobjc_report("CLASS: attaching category %c%s(%s)", sign,
			     notice->name, notice->detail);
		break;
	case KOBJC_NOTICE_REPLACED:
		kobjc_report("REPLACED: %c[%s %s] by category %s", sign,
			     notice->name,
			     (const char *)kobjc_pointer(notice->other),
			     notice->detail);
		break;
	default:
		break;
	}
}

/* Not inlined, to keep its frame off the stack of a signal handler's miss. */
__attribute__((noinline)) void kobjc_print_notices(void)
{
	struct kobjc_notice notice = { 0 };

	while (!send_gated(KOBJC_IOC_NOTICE, &notice.header, sizeof(notice)) &&
	       notice.kind != KOBJC_NOTICE_NONE)
		print_notice(&notice);
}

static bool grow_arena_for(const struct kobjc_header *reply)
{
	return reply->limit == KOBJC_LIMIT_ARENA &&
	       kobjc_arena_grow(reply->culprit);
}

/* Not inlined, for the same reason. */
__attribute__((noinline)) static void
warn_of_uncached_sends(const struct kobjc_header *reply)
{
	static bool has_warned;

	if (!__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
		kobjc_warn_on(
			reply->limit ? -E2BIG : -ENOMEM, reply,
			"cache more methods, so some messages will be slow");
}

/* Returns whether it has removed the cause of @error. */
static bool remedy(int error, const struct kobjc_header *reply)
{
	if (error == -EAGAIN)
		kobjc_front_end.slide_ivars(kobjc_pointer(reply->culprit));
	return error == -EAGAIN || (error == -E2BIG && grow_arena_for(reply));
}

int kobjc_send_request(unsigned long command, struct kobjc_header *request,
		       uint32_t size)
{
	int saved_errno = errno;
	int error;

	do {
		error = send_gated(command, request, size);
		if (request->status & KOBJC_STATUS_NOTICES)
			kobjc_print_notices();
	} while (remedy(error, request));

	/* The send's next miss will find the new room. */
	if (request->status & KOBJC_STATUS_NO_ROOM && !grow_arena_for(request))
		warn_of_uncached_sends(request);
	errno = saved_errno;
	return error;
}
