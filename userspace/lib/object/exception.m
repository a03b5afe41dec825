// SPDX-License-Identifier: MIT
/*
 * An Objective-C exception is a C++ exception, because clang gives a function
 * one table for the handlers of both. The entry for a class poses as a
 * std::type_info, and the C++ runtime asks it whether it catches what was
 * thrown.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <objc/objc-arc.h>
#include <objc/objc-exception.h>

#include "cxx.h"
#include "kernel/report.h"
#include "message.h"

/* What clang emits as OBJC_EHTYPE_$_Name. */
struct catch_type {
	const void *const *methods;
	const char *name;
	Class cls;
};

struct thrown {
	id obj;
	bool retained;
	/* Here so that the current exception's type leads back to @obj. */
	struct catch_type type;
};

/* Slots of the vtable, in libstdc++'s order, which libc++abi's agrees with. */
enum {
	SLOT_OFFSET_TO_TOP,
	SLOT_TYPEID,
	SLOT_DESTRUCTOR,
	SLOT_DELETING_DESTRUCTOR,
	SLOT_IS_POINTER,
	SLOT_IS_FUNCTION,
	SLOT_CATCHES,
	SLOT_UPCASTS,
	SLOT_COUNT
};

static bool answer_no(void)
{
	return false;
}

static bool catches(const struct catch_type *handler, struct catch_type *type,
		    void **caught);

OBJC_VISIBLE const void *objc_ehtype_vtable[SLOT_COUNT] = {
	[SLOT_IS_POINTER] = answer_no,
	[SLOT_IS_FUNCTION] = answer_no,
	[SLOT_CATCHES] = catches,
	[SLOT_UPCASTS] = answer_no,
};

OBJC_VISIBLE const struct catch_type OBJC_EHTYPE_id = {
	.methods = &objc_ehtype_vtable[SLOT_DESTRUCTOR],
	.name = "id",
};

static id throw_as_is(id exception)
{
	return exception;
}

static int is_kind_of(Class caught, id exception)
{
	Class cls = object_getClass(exception);

	while (cls && cls != caught)
		cls = class_getSuperclass(cls);
	return cls != Nil;
}

static void ignore(id exception)
{
}

static _Atomic objc_exception_preprocessor preprocess = throw_as_is;
static _Atomic objc_exception_matcher match = is_kind_of;
static _Atomic objc_uncaught_exception_handler handle_uncaught = ignore;
static _Atomic kobjc_terminate_handler next_terminate_handler = abort;

/* NULL unless @type, which may be NULL, is an Objective-C exception's. */
static struct thrown *thrown_with(struct catch_type *type)
{
	if (!type || type->methods != OBJC_EHTYPE_id.methods)
		return NULL;
	return (void *)((char *)type - offsetof(struct thrown, type));
}

static bool catches(const struct catch_type *handler, struct catch_type *type,
		    void **caught)
{
	const struct thrown *thrown = thrown_with(type);

	if (!thrown)
		return false;
	/* The class is Nil if it was linked weakly and is missing. */
	if (handler != &OBJC_EHTYPE_id &&
	    !(handler->cls && match(handler->cls, thrown->obj)))
		return false;
	*caught = thrown->obj;
	return true;
}

static void terminate_handler(void)
{
	const struct thrown *thrown =
		thrown_with(kobjc_cxx()->current_exception_type());

	if (thrown) {
		handle_uncaught(thrown->obj);
		kobjc_fatal("uncaught exception %p of class %s",
			    (void *)thrown->obj,
			    object_getClassName(thrown->obj));
	}
	next_terminate_handler();
}

static void hook_into_cxx(void)
{
	const struct kobjc_cxx *cxx = kobjc_cxx();

	objc_ehtype_vtable[SLOT_TYPEID] = cxx->type_info_type;
	next_terminate_handler = cxx->set_terminate(terminate_handler) ?: abort;
}

static const struct kobjc_cxx *prepare_to_throw(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	/* First, since it may wait for the dynamic loader. */
	const struct kobjc_cxx *cxx = kobjc_cxx();

	pthread_once(&once, hook_into_cxx);
	return cxx;
}

static void destroy_thrown(void *exception)
{
	const struct thrown *thrown = exception;

	if (thrown->retained)
		objc_release(thrown->obj);
}

void objc_exception_throw(id exception)
{
	const struct kobjc_cxx *cxx = prepare_to_throw();
	id obj = preprocess(exception);
	/* It must outlive the pools that are popped on its way. */
	bool retained = obj && kobjc_optional_method(obj, @selector(retain));
	struct thrown *thrown;

	if (retained)
		objc_retain(obj);
	thrown = cxx->allocate_exception(sizeof(*thrown));
	*thrown = (struct thrown){ obj, retained, OBJC_EHTYPE_id };
	cxx->throw_exception(thrown, &thrown->type, destroy_thrown);
	__builtin_unreachable();
}

void objc_exception_rethrow(void)
{
	kobjc_cxx()->rethrow();
	__builtin_unreachable();
}

id objc_begin_catch(void *unwind_exception)
{
	return kobjc_cxx()->begin_catch(unwind_exception);
}

void objc_end_catch(void)
{
	kobjc_cxx()->end_catch();
}

void objc_terminate(void)
{
	kobjc_cxx()->terminate();
	__builtin_unreachable();
}

OBJC_EXPORT _Unwind_Reason_Code __objc_personality_v0(
	int version, _Unwind_Action actions,
	_Unwind_Exception_Class exception_class,
	struct _Unwind_Exception *exception, struct _Unwind_Context *context);

_Unwind_Reason_Code
__objc_personality_v0(int version, _Unwind_Action actions,
		      _Unwind_Exception_Class exception_class,
		      struct _Unwind_Exception *exception,
		      struct _Unwind_Context *context)
{
	return kobjc_cxx()->personality(version, actions, exception_class,
					exception, context);
}

objc_exception_preprocessor
objc_setExceptionPreprocessor(objc_exception_preprocessor preprocessor)
{
	return atomic_exchange(&preprocess, preprocessor ?: throw_as_is);
}

objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher matcher)
{
	return atomic_exchange(&match, matcher ?: is_kind_of);
}

objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler)
{
	/* A framework may throw when memory is too short to load a library. */
	kobjc_cxx();
	return atomic_exchange(&handle_uncaught, handler ?: ignore);
}
