// SPDX-License-Identifier: MIT
/*
 * Puts a request where the kernel will find it, and may spoil it as a whole.
 * The kernel looks for these faults before any other, so each has one errno.
 */
#include "fuzz.h"

#define MAX_FLAGS 6

static void overrule(struct call *call, int error)
{
	call->wanted = error;
	call->wanted_limit = KOBJC_LIMIT_NONE;
	call->hazard = NO_HAZARD;
}

static void spoil_descriptor(struct call *call, struct kobjc_header *header)
{
	unsigned int command = call->command;

	/* These bring their own file descriptors. */
	if (command == KOBJC_IOC_CREATE || command == KOBJC_IOC_ADOPT)
		return;

	if (one_in(3)) {
		call->fd = runtime.blank;
		overrule(call, ENXIO);
	} else if (command == KOBJC_IOC_INSPECT || command == KOBJC_IOC_TRACE ||
		   command == KOBJC_IOC_OBSERVE) {
		header->cookie = wild_word();
	} else if (runtime.clone.fd >= 0 && one_in(2)) {
		call->fd = runtime.clone.fd;
		header->cookie = runtime.clone.cookie;
		overrule(call, EPERM);
	} else {
		header->cookie ^= 1ULL << choose(64);
		overrule(call, ESTALE);
	}
}

static void spoil_address(struct call *call, char *page)
{
	switch (choose(4)) {
	case 0:
		call->argument = bad_address();
		overrule(call, EFAULT);
		call->hazard = BAD_POINTER;
		break;
	case 1:
		call->argument = place_at_edge(page, call->kind->size);
		overrule(call, EFAULT);
		call->hazard = BAD_POINTER;
		break;
	case 2:
		/* Whatever the bytes there say, no reply can be written. */
		memory_is_spoiled = true;
		call->argument = ARENA + 8 * choose(2);
		overrule(call, ANY_ERROR);
		break;
	default:
		if (call->actor == MAIN_THREAD)
			call->argument = place_in_trap(page, call->kind->size);
	}
}

static void spoil_command(struct call *call)
{
	if (one_in(2))
		call->command = KOBJC_IOC(128 + choose(128));
	else
		call->command ^= 1U << (_IOC_SIZESHIFT + choose(16));
	overrule(call, ENOTTY);
}

void deliver(struct call *call)
{
	char *page = request_page(call->actor);
	struct kobjc_header *header = (void *)page;

	memset(page, 0, PAGE);
	memcpy(page, &call->request, call->kind->size);
	call->argument = address_of(page);
	/* Only the version comes before these. */
	if (!one_in(16) || call->wanted == EPROTONOSUPPORT)
		return;

	switch (choose(8)) {
	case 0 ... 1:
		header->size ^= 1U << choose(32);
		overrule(call, EINVAL);
		break;
	case 2:
		header->flags |= 1U << (MAX_FLAGS + choose(32 - MAX_FLAGS));
		overrule(call, EINVAL);
		break;
	case 3 ... 4:
		spoil_descriptor(call, header);
		break;
	case 5 ... 6:
		spoil_address(call, page);
		break;
	default:
		spoil_command(call);
	}
}
