// SPDX-License-Identifier: MIT
/*
 * The functions that clang calls for exceptions. Besides the library's, there is
 * a hidden copy in each image that uses one, built with KOBJC_IN_IMAGE.
 */
#include "cxx-link.h"

/* A program may define its own. mold passes over an object that is all weak. */
#ifdef KOBJC_IN_IMAGE
#define STRONG_ENTRY __attribute__((visibility("hidden")))
#define ENTRY __attribute__((weak)) STRONG_ENTRY
#else
#define STRONG_ENTRY __attribute__((visibility("default")))
#define ENTRY STRONG_ENTRY
#endif

extern char KOBJC_EACH_CXX_SYMBOL(KOBJC_CXX_WEAK);

static struct kobjc_cxx_link link = {
	.symbols = { KOBJC_EACH_CXX_SYMBOL(KOBJC_CXX_FIELD) },
};

ENTRY void objc_exception_throw(void *exception)
{
	_objc_throw_in(exception, &link);
}

ENTRY void objc_exception_rethrow(void)
{
	_objc_rethrow_in(&link);
}

ENTRY void objc_terminate(void)
{
	_objc_terminate_in(&link);
}

ENTRY void *objc_begin_catch(void *exception)
{
	return _objc_begin_catch_in(exception, &link);
}

ENTRY void objc_end_catch(void)
{
	_objc_end_catch_in(&link);
}

STRONG_ENTRY _Unwind_Reason_Code __objc_personality_v0(
	int version, _Unwind_Action actions,
	_Unwind_Exception_Class exception_class,
	struct _Unwind_Exception *exception, struct _Unwind_Context *context)
{
	return _objc_personality_in(version, actions, exception_class,
				    exception, context, &link);
}
