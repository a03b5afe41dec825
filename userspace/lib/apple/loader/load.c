// SPDX-License-Identifier: MIT
/* Running +load methods, in the order that the kernel gives. */

#include <objc/objc-arc.h>

#include "core/dispatch/change.h"
#include "core/kernel/request.h"
#include "load.h"
#include "map.h"

static bool next(struct kobjc_load *request)
{
	kobjc_request_or_die(LOAD, request, "run +load methods");
	return request->imp;
}

void kobjc_load_image(const struct kobjc_image *image)
{
	struct kobjc_load request = { .image = kobjc_address(image) };
	void *pool;

	if (!KOBJC_LENGTH(image->nonlazy_classes) &&
	    !KOBJC_LENGTH(image->nonlazy_categories))
		return;
	if (!next(&request))
		return;

	pool = objc_autoreleasePoolPush();
	do {
		kobjc_call_load(&request, kobjc_pointer(request.selector));
	} while (next(&request));
	objc_autoreleasePoolPop(pool);
}
