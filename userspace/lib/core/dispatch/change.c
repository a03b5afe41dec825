// SPDX-License-Identifier: MIT
/* Changing a class and calling its +load, in terms that suit either ABI. */

#include <string.h>

#include "change.h"
#include "core/base/options.h"
#include "core/base/report.h"
#include "core/base/storage.h"
#include "core/kernel/device.h"
#include "core/kernel/request.h"
#include "core/kernel/selector.h"

/* A name that a method has must reach the kernel, whatever the budget. */
static bool request_addition(struct kobjc_add_method *request)
{
	struct kobjc_get_selector name = { .name = request->selector };

	if (kobjc_selector_is_kept(kobjc_pointer(request->selector))) {
		if (kobjc_warn_on(kobjc_request(GET_SELECTOR, &name),
				  &name.header, "add a method"))
			return false;
		request->selector = name.selector;
	}
	return !kobjc_warn_on(kobjc_request(ADD_METHOD, request),
			      &request->header, "add a method");
}

void *kobjc_add_method(void *cls, const char *name, const char *types,
		       uintptr_t imp, uintptr_t *replaced)
{
	size_t size = strlen(types) + 1;
	struct kobjc_method *method =
		kobjc_storage_alloc(sizeof(*method) + size);
	struct kobjc_add_method request = {
		.header.flags = replaced ? KOBJC_ADD_METHOD_REPLACE : 0,
		.cls = kobjc_address(cls),
		.selector = kobjc_address(name),
		.imp = imp,
		.method = kobjc_address(method),
	};

	*method = (struct kobjc_method){
		kobjc_address(name),
		kobjc_address(memcpy(method + 1, types, size)), imp
	};
	if (request_addition(&request) && !request.existing) {
		kobjc_storage_give(method, cls);
		return method;
	}
	if (replaced)
		*replaced = request.previous_imp;
	kobjc_storage_free(method);
	return NULL;
}

bool kobjc_set_superclass(void *cls, void *superclass)
{
	struct kobjc_set_superclass request = {
		.cls = kobjc_address(cls),
		.superclass = kobjc_address(superclass),
	};

	if (kobjc_warn_on(kobjc_request(SET_SUPERCLASS, &request),
			  &request.header, "set a class's superclass"))
		return false;
	__atomic_store_n((void **)cls + 1, superclass, __ATOMIC_RELEASE);
	return true;
}

uintptr_t kobjc_change_imp(uint32_t how, void *method, void *other,
			   uintptr_t imp)
{
	struct kobjc_method_imp request = {
		.header.flags = how,
		.method = kobjc_address(method),
		.other = kobjc_address(other),
		.imp = imp,
	};

	kobjc_request_or_die(METHOD_IMP, &request, "change a method's IMP");
	return request.imp;
}

/* The dynamic loader cannot be unwound: it would keep its lock. */
static void die_if_unwound(void **running)
{
	if (*running)
		kobjc_fatal(
			"+[%s load] did not return: it threw an exception or ended its thread",
			kobjc_front_end.class_name(*running));
}

static void report_load(const char *cls, const char *const *category)
{
	if (category)
		kobjc_report("LOAD: +[%s(%s) load]", cls, *category);
	else
		kobjc_report("LOAD: +[%s load]", cls);
}

void kobjc_call_load(const struct kobjc_load *reply, const void *sel)
{
	void (*method)(void *cls, const void *sel) = kobjc_pointer(reply->imp);
	void *running __attribute__((cleanup(die_if_unwound))) =
		kobjc_pointer(reply->cls);

	if (kobjc_options[KOBJC_PRINT_LOAD_METHODS])
		report_load(
			kobjc_front_end.class_name(running),
			(const char *const *)kobjc_pointer(reply->category));
	method(running, sel);
	running = NULL;
}
