// SPDX-License-Identifier: GPL-2.0-only
/* The format of each request, and the dispatch of those that a runtime runs. */

#include <linux/nospec.h>

#include "class/initialize.h"
#include "class/load.h"
#include "class/notice.h"
#include "class/slide.h"
#include "handlers.h"
#include "lookup.h"
#include "request.h"

/* A change to one of these sizes needs a new KOBJC_ABI_VERSION. */
#define FORMAT(command, type, bytes, known_flags)                        \
	[_IOC_NR(KOBJC_IOC_##command)] = {                               \
		.size = sizeof(struct kobjc_##type) +                    \
			BUILD_BUG_ON_ZERO(sizeof(struct kobjc_##type) != \
					  (bytes)),                      \
		.flags = (known_flags),                                  \
	}

static const struct kobjc_request_format formats[] = {
	FORMAT(CREATE, create, 96,
	       KOBJC_CREATE_NOTICE_SETUP | KOBJC_CREATE_NOTICE_REPLACED),
	FORMAT(EXTEND, extend, 48, 0),
	FORMAT(CLONE, clone, 40, KOBJC_CLONE_PARK),
	FORMAT(ADOPT, header, 32, 0),
	FORMAT(MAP_IMAGES, map_images, 48, KOBJC_MAP_EXTEND),
	FORMAT(UNMAP_IMAGE, unmap_image, 40, 0),
	FORMAT(LOAD, load, 72, KOBJC_LOAD_BEGIN | KOBJC_LOAD_END),
	FORMAT(GET_SELECTOR, get_selector, 48, KOBJC_SELECTOR_EXISTING),
	FORMAT(GET_CLASS, get_class, 64, KOBJC_GET_CLASS_BY_NAME),
	FORMAT(SLIDE, slide, 64, KOBJC_SLIDE_ACKNOWLEDGE),
	FORMAT(LIST, list, 56, 0),
	FORMAT(LOOKUP, lookup, 168,
	       KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_RESOLVE |
		       KOBJC_LOOKUP_OWN | KOBJC_LOOKUP_METHOD |
		       KOBJC_LOOKUP_QUESTION | KOBJC_LOOKUP_NO_START),
	FORMAT(WAIT, subject, 40, 0),
	FORMAT(FLUSH, subject, 40, 0),
	FORMAT(ALLOCATE_PAIR, allocate_pair, 80, 0),
	FORMAT(REGISTER_PAIR, register_pair, 48, 0),
	FORMAT(DISPOSE_PAIR, subject, 40, KOBJC_DISPOSE_CHECK),
	FORMAT(DUPLICATE, duplicate, 104, 0),
	FORMAT(SET_SUPERCLASS, set_superclass, 48, 0),
	FORMAT(SET_VERSION, set_version, 48, 0),
	FORMAT(ADD_METHOD, add_method, 80, KOBJC_ADD_METHOD_REPLACE),
	FORMAT(ADD_LISTS, add_lists, 56, 0),
	FORMAT(METHOD_IMP, method_imp, 56,
	       KOBJC_METHOD_SET | KOBJC_METHOD_EXCHANGE),
	FORMAT(NOTICE, notice, 568, 0),
	FORMAT(INSPECT, inspect, 56, 0),
	FORMAT(OBSERVE, observe, 40, 0),
	FORMAT(TRACE, trace, 56, 0),
};

static_assert(sizeof(struct kobjc_reclaim) == 16);
static_assert(sizeof(struct kobjc_image_desc) == 64);
static_assert(sizeof(struct kobjc_class_desc) == 120);
static_assert(sizeof(struct kobjc_category_desc) == 96);
static_assert(sizeof(struct kobjc_ivar_slide) == 16);
static_assert(sizeof(struct kobjc_image_record) == 16);
static_assert(sizeof(struct kobjc_category_record) == 32);
static_assert(sizeof(struct kobjc_class_record) == 88);
static_assert(sizeof(struct kobjc_waiter_record) == 24);
static_assert(sizeof(struct kobjc_lists_record) == 48);
static_assert(sizeof(struct kobjc_method_record) == 40);
static_assert(sizeof(struct kobjc_bucket_record) == 24);
static_assert(sizeof(struct kobjc_message_record) == 24);
static_assert(sizeof(struct kobjc_loss_record) == 16);
static_assert(sizeof(struct kobjc_death_record) == 16);

/* Returns NULL for a command that takes no request. */
const struct kobjc_request_format *kobjc_request_format(unsigned int command)
{
	unsigned int number = _IOC_NR(command);

	if (command != KOBJC_IOC(number) || number >= ARRAY_SIZE(formats))
		return NULL;
	number = array_index_nospec(number, ARRAY_SIZE(formats));
	return formats[number].size ? &formats[number] : NULL;
}

static int run_locked(struct kobjc_runtime *rt, unsigned int command,
		      union kobjc_request *request)
{
	switch (command) {
	case KOBJC_IOC_EXTEND:
		return kobjc_arena_extend(rt, &request->extend.extent);
	case KOBJC_IOC_MAP_IMAGES:
		return kobjc_map_images(rt, &request->map_images);
	case KOBJC_IOC_UNMAP_IMAGE:
		return kobjc_unmap_image(rt, &request->unmap_image);
	case KOBJC_IOC_LOAD:
		return kobjc_load(rt, &request->load);
	case KOBJC_IOC_GET_SELECTOR:
		return kobjc_get_selector(rt, &request->get_selector);
	case KOBJC_IOC_GET_CLASS:
		return kobjc_get_class(rt, &request->get_class);
	case KOBJC_IOC_SLIDE:
		return kobjc_slide(rt, &request->slide);
	case KOBJC_IOC_LIST:
		return kobjc_list(rt, &request->list);
	case KOBJC_IOC_FLUSH:
		return kobjc_flush(rt, &request->subject);
	case KOBJC_IOC_ALLOCATE_PAIR:
		return kobjc_allocate_pair(rt, &request->allocate_pair);
	case KOBJC_IOC_REGISTER_PAIR:
		return kobjc_register_pair(rt, &request->register_pair);
	case KOBJC_IOC_DISPOSE_PAIR:
		return kobjc_dispose_pair(rt, &request->subject);
	case KOBJC_IOC_DUPLICATE:
		return kobjc_duplicate(rt, &request->duplicate);
	case KOBJC_IOC_SET_SUPERCLASS:
		return kobjc_set_superclass(rt, &request->set_superclass);
	case KOBJC_IOC_SET_VERSION:
		return kobjc_set_version(rt, &request->set_version);
	case KOBJC_IOC_ADD_METHOD:
		return kobjc_add_method(rt, &request->add_method);
	case KOBJC_IOC_ADD_LISTS:
		return kobjc_add_lists(rt, &request->add_lists);
	case KOBJC_IOC_METHOD_IMP:
		return kobjc_method_imp(rt, &request->method_imp);
	case KOBJC_IOC_NOTICE:
		return kobjc_notice(rt, &request->notice);
	default:
		return -ENOTTY;
	}
}

static int run(struct kobjc_runtime *rt, unsigned int command,
	       union kobjc_request *request)
{
	int err;

	switch (command) {
	case KOBJC_IOC_LOOKUP:
		return kobjc_lookup(rt, &request->lookup);
	case KOBJC_IOC_WAIT:
		return kobjc_wait(rt, &request->subject);
	}

	err = kobjc_lock(rt, &request->header);
	if (err)
		return err;
	err = run_locked(rt, command, request);
	kobjc_unlock(rt);
	return err;
}

/* Programs reach this through kobjc_handle_run(), which sees to -EROFS. */
int kobjc_request_run(struct kobjc_runtime *rt, unsigned int command,
		      union kobjc_request *request)
{
	int err = run(rt, command, request);

	/* A cache or a notice that was done without leaves its limit behind. */
	if (!err && request->header.limit) {
		request->header.status |= KOBJC_STATUS_NO_ROOM;
	} else if (err != -E2BIG && request->header.limit) {
		request->header.limit = KOBJC_LIMIT_NONE;
		request->header.culprit = 0;
	}
	return err;
}
