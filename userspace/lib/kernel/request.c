// SPDX-License-Identifier: MIT
/* Requests to the kernel, with what any reply may call for. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "gate.h"
#include "report.h"
#include "request.h"
#include "send/abi.h"

static const char *const limits[] = {
	[KOBJC_LIMIT_NAME] = "bytes in a name",
	[KOBJC_LIMIT_IMAGES] = "images",
	[KOBJC_LIMIT_CLASSES] = "classes",
	[KOBJC_LIMIT_CATEGORIES] = "categories",
	[KOBJC_LIMIT_SELECTORS] = "selectors",
	[KOBJC_LIMIT_REFERENCES] = "selector references in an image",
	[KOBJC_LIMIT_METHODS] = "methods in a class or category",
	[KOBJC_LIMIT_IVARS] = "ivars in a class",
	[KOBJC_LIMIT_ADDITIONS] = "additions to a class at run time",
	[KOBJC_LIMIT_DEPTH] = "levels of inheritance",
	[KOBJC_LIMIT_INSTANCE_SIZE] = "bytes in an instance",
	[KOBJC_LIMIT_ARENA] = "bytes in the arena",
	[KOBJC_LIMIT_MEMORY] = "bytes of kernel memory (max_memory_mb)",
};

void kobjc_describe_error(char cause[KOBJC_CAUSE_SIZE], int error,
			  const struct kobjc_header *request)
{
	void *culprit = kobjc_pointer(request->culprit);
	uint32_t limit = request->limit;

	if (error == -E2BIG && limit &&
	    limit < sizeof(limits) / sizeof(*limits))
		snprintf(cause, KOBJC_CAUSE_SIZE, "over the limit of %llu %s",
			 request->culprit, limits[limit]);
	else if (error == -ENOENT)
		snprintf(
			cause, KOBJC_CAUSE_SIZE,
			"%p is not known to the runtime; was its image linked with -lkobjc?",
			culprit);
	else if (error == -ENOMSG)
		snprintf(cause, KOBJC_CAUSE_SIZE,
			 "%p is not a selector; use sel_registerName()",
			 culprit);
	else if (error == -ELOOP)
		snprintf(cause, KOBJC_CAUSE_SIZE,
			 "class %p would be its own ancestor", culprit);
	else if (error == -EPERM)
		snprintf(
			cause, KOBJC_CAUSE_SIZE,
			"this process was not made by fork(), so it has no runtime");
	else if (culprit)
		snprintf(cause, KOBJC_CAUSE_SIZE, "%s (at %p)",
			 strerror(-error), culprit);
	else
		snprintf(cause, KOBJC_CAUSE_SIZE, "%s", strerror(-error));
}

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

static int send_gated(unsigned long command, struct kobjc_header *request,
		      uint32_t size)
{
	int error;

	request->size = size;
	error = kobjc_device_send(command, request);
	/* A miss may be in a signal handler: kobjc_lookup() sees to the gate. */
	if (command != KOBJC_IOC_LOOKUP)
		kobjc_gate_pass();
	return error;
}

static void print_notice(const struct kobjc_notice *notice)
{
	char sign = notice->class_flags & KOBJC_CLASS_META ? '+' : '-';

	switch (notice->kind) {
	case KOBJC_NOTICE_DUPLICATE_NAME:
		kobjc_report(
			"class %s is defined twice, at %p and at %p; the name stays with the first",
			notice->name, kobjc_pointer(notice->other),
			kobjc_pointer(notice->cls));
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
			     sel_getName(kobjc_pointer(notice->other)),
			     notice->detail);
		break;
	default:
		/* A later kernel's, which this library can do without. */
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

static void send_slide(struct kobjc_slide *request)
{
	kobjc_die_on(send_gated(KOBJC_IOC_SLIDE, &request->header,
				sizeof(*request)),
		     &request->header, "slide a class's ivars");
}

/* Other threads may be making the same stores, with the same values. */
static void slide_ivars(struct objc_class *cls)
{
	struct kobjc_slide request = {
		.cls = kobjc_address(cls),
		.count = cls->ro->ivars->count,
	};
	struct kobjc_ivar_slide *slides =
		kobjc_must(calloc(request.count, sizeof(*slides)));

	request.slides = kobjc_address(slides);
	send_slide(&request);
	for (uint32_t i = 0; i < request.count; i++)
		__atomic_store_n((uint32_t *)kobjc_pointer(slides[i].address),
				 slides[i].value, __ATOMIC_RELAXED);
	free(slides);

	__atomic_store_n(&cls->ro->instance_start, request.instance_start,
			 __ATOMIC_RELAXED);
	__atomic_store_n(&cls->ro->instance_size, request.instance_size,
			 __ATOMIC_RELAXED);

	request.header.flags = KOBJC_SLIDE_ACKNOWLEDGE;
	send_slide(&request);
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
		if (error == -EAGAIN)
			slide_ivars(kobjc_pointer(request->culprit));
	} while (error == -EAGAIN);

	errno = saved_errno;
	return error;
}
