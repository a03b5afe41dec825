// SPDX-License-Identifier: MIT
/* Running +load methods, in the order that the kernel gives. */

#include <objc/objc-arc.h>

#include "core/base/options.h"
#include "core/base/report.h"
#include "core/kernel/request.h"
#include "load.h"
#include "map.h"

/* The dynamic loader cannot be unwound: it would keep its lock. */
static void die_if_unwound(Class *running)
{
	if (*running)
		kobjc_fatal(
			"+[%s load] did not return: it threw an exception or ended its thread",
			class_getName(*running));
}

static void call(const struct kobjc_load *reply)
{
	kobjc_class_method method = (kobjc_class_method)reply->imp;
	Category category = kobjc_pointer(reply->category);
	Class cls = kobjc_pointer(reply->cls);
	struct objc_class *running
		__attribute__((cleanup(die_if_unwound))) = cls;

	if (kobjc_options[KOBJC_PRINT_LOAD_METHODS]) {
		if (category)
			kobjc_report("LOAD: +[%s(%s) load]", class_getName(cls),
				     category->name);
		else
			kobjc_report("LOAD: +[%s load]", class_getName(cls));
	}
	method(running, kobjc_pointer(reply->selector));
	running = Nil;
}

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
		call(&request);
	} while (next(&request));
	objc_autoreleasePoolPop(pool);
}
