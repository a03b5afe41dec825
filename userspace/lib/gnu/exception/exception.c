// SPDX-License-Identifier: MIT
/*
 * Exceptions. Here they are not C++'s: a @catch clause is handed the object
 * itself, and another language's exception only runs the cleanups on its way.
 */

#include <stdlib.h>

#include "core/base/report.h"
#include "core/kernel/backtrace.h"
#include "gnu/class/class.h"
#include "handlers.h"

/* "GNUCOBJC" */
#define EXCEPTION_CLASS 0x474e55434f424a43

struct exception {
	struct _Unwind_Exception header;
	id object;
	/* What the search has found. */
	struct kobjc_landing landing;
};

static int is_kind_of(Class caught, id object)
{
	Class cls = object ? object->isa : NULL;

	while (caught && cls && cls != caught)
		cls = class_getSuperclass(cls);
	return !caught || cls;
}

static int (*matcher)(Class caught, id object) = is_kind_of;
static void (*uncaught_handler)(id object);

KOBJC_EXPORT void *objc_setExceptionMatcher(int (*function)(Class, id))
{
	return (void *)__atomic_exchange_n(&matcher, function,
					   __ATOMIC_ACQ_REL);
}

KOBJC_EXPORT void *objc_setUncaughtExceptionHandler(void (*function)(id))
{
	return (void *)__atomic_exchange_n(&uncaught_handler, function,
					   __ATOMIC_ACQ_REL);
}

/* A class that has not been loaded has no instances to catch. */
static bool catches(const char *class_name, void *object)
{
	Class cls = objc_getClass(class_name);

	return (cls || !class_name) && matcher(cls, object);
}

static _Unwind_Reason_Code land(struct _Unwind_Context *context,
				struct kobjc_landing landing, void *argument)
{
	_Unwind_SetGR(context, __builtin_eh_return_data_regno(0),
		      (uintptr_t)argument);
	_Unwind_SetGR(context, __builtin_eh_return_data_regno(1),
		      landing.clause);
	_Unwind_SetIP(context, landing.pad);
	return _URC_INSTALL_CONTEXT;
}

KOBJC_EXPORT _Unwind_Reason_Code __gnu_objc_personality_v0(
	int version, _Unwind_Action actions,
	_Unwind_Exception_Class exception_class,
	struct _Unwind_Exception *header, struct _Unwind_Context *context)
{
	struct exception *exception = (struct exception *)header;
	struct kobjc_landing landing;
	id object;

	if (version != 1)
		return _URC_FATAL_PHASE1_ERROR;

	if (actions & _UA_SEARCH_PHASE) {
		if (exception_class != EXCEPTION_CLASS)
			return _URC_CONTINUE_UNWIND;
		exception->landing =
			kobjc_find_landing(context, catches, exception->object);
		return exception->landing.clause ? _URC_HANDLER_FOUND :
						   _URC_CONTINUE_UNWIND;
	}

	if (actions & _UA_HANDLER_FRAME) {
		landing = exception->landing;
		object = exception->object;
		free(exception);
		return land(context, landing, object);
	}

	landing = kobjc_find_landing(context, NULL, NULL);
	return landing.has_cleanup ? land(context, landing, header) :
				     _URC_CONTINUE_UNWIND;
}

/* For another language's handler, which has taken it. */
static void free_exception(_Unwind_Reason_Code reason,
			   struct _Unwind_Exception *header)
{
	(void)reason;
	free(header);
}

KOBJC_EXPORT void objc_exception_throw(id object)
{
	struct exception *exception = kobjc_must(calloc(1, sizeof(*exception)));
	bool has_foundation;

	exception->header.exception_class = EXCEPTION_CLASS;
	exception->header.exception_cleanup = free_exception;
	exception->object = object;
	_Unwind_RaiseException(&exception->header);

	free(exception);
	/* GNUstep's handler exits, without saying where the throw was. */
	has_foundation = objc_lookUpClass("NSException");
	if (uncaught_handler && !has_foundation)
		uncaught_handler(object);
	kobjc_report("uncaught exception %p of class %s", (void *)object,
		     class_getName(object ? object->isa : NULL));
	kobjc_report_backtrace(__builtin_return_address(0));
	if (uncaught_handler && has_foundation)
		uncaught_handler(object);
	abort();
}
