/* SPDX-License-Identifier: MIT */
/* Requests to the kernel, with what any reply may call for. */
#ifndef KOBJC_CORE_KERNEL_REQUEST_H
#define KOBJC_CORE_KERNEL_REQUEST_H

#include <stdint.h>

#include <linux/kobjc.h>

/*
 * Sends a request, passes the fork gate, prints its notices, and slides ivars or
 * grows the arena as it needs. Returns zero or a negative errno; errno is kept.
 */
int kobjc_send_request(unsigned long command, struct kobjc_header *request,
		       uint32_t size);

#define kobjc_request(command, request)                             \
	kobjc_send_request(KOBJC_IOC_##command, &(request)->header, \
			   sizeof(*(request)))

/* Both print "cannot ACTION: CAUSE", if there is an @error, and return it. */
int kobjc_warn_on(int error, const struct kobjc_header *request,
		  const char *action);
void kobjc_die_on(int error, const struct kobjc_header *request,
		  const char *action);

/* For a request that the API gives no way to fail. */
#define kobjc_request_or_die(command, request, action)                    \
	kobjc_die_on(kobjc_request(command, request), &(request)->header, \
		     action)

static inline void *kobjc_pointer(uint64_t address)
{
	return (void *)(uintptr_t)address;
}

static inline uint64_t kobjc_address(const void *pointer)
{
	return (uintptr_t)pointer;
}

/* For a reply with KOBJC_STATUS_NOTICES that kobjc_request() did not get. */
void kobjc_print_notices(void);

#endif /* KOBJC_CORE_KERNEL_REQUEST_H */
