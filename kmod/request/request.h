/* SPDX-License-Identifier: GPL-2.0-only */
/* Requests, once they have been copied into the kernel. */
#ifndef KOBJC_REQUEST_H
#define KOBJC_REQUEST_H

#include <linux/types.h>
#include <uapi/linux/kobjc.h>

struct kobjc_runtime;

union kobjc_request {
	struct kobjc_header header;
	struct kobjc_create create;
	struct kobjc_attach attach;
	struct kobjc_clone clone;
	struct kobjc_map_images map_images;
	struct kobjc_unmap_image unmap_image;
	struct kobjc_load load;
	struct kobjc_get_selector get_selector;
	struct kobjc_get_class get_class;
	struct kobjc_slide slide;
	struct kobjc_list list;
	struct kobjc_lookup lookup;
	struct kobjc_subject subject;
	struct kobjc_allocate_pair allocate_pair;
	struct kobjc_register_pair register_pair;
	struct kobjc_duplicate duplicate;
	struct kobjc_set_superclass set_superclass;
	struct kobjc_set_version set_version;
	struct kobjc_add_method add_method;
	struct kobjc_add_lists add_lists;
	struct kobjc_method_imp method_imp;
	struct kobjc_notice notice;
	struct kobjc_inspect inspect;
};

/**
 * struct kobjc_request_format - What a command accepts
 * @size: Of its request.
 * @flags: All that it knows.
 */
struct kobjc_request_format {
	u32 size;
	u32 flags;
};

const struct kobjc_request_format *kobjc_request_format(unsigned int command);
int kobjc_request_run(struct kobjc_runtime *rt, unsigned int command,
		      union kobjc_request *request);

#endif /* KOBJC_REQUEST_H */
