// SPDX-License-Identifier: MIT
/*
 * An Objective-C exception is a C++ exception, because clang gives a function
 * one table for the handlers of both. The entry for a class poses as a
 * std::type_info, and the C++ runtime asks it whether it catches what was
 * thrown.
 *
 * Images may have different C++ runtimes, each of which can match and count only
 * its own exceptions. So an object is thrown anew where it crosses between two.
 */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <objc/objc-arc.h>
#include <objc/objc-exception.h>

#include "apple/object/message.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "core/kernel/backtrace.h"
#include "cxx.h"

/* What clang emits as OBJC_EHTYPE_$_Name. */
struct catch_type {
	const void *const *methods;
	const char *name;
	Class cls;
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

struct thrown {
	id obj;
	bool retained;
	struct kobjc_cxx *cxx;
	/* If it was thrown anew: where each phase begins, until it gets there. */
	_Unwind_Word search_from, clean_from;
	/* Here so that the current exception's type leads back to @obj. */
	struct catch_type type;
	/* The type's. A runtime can read only a typeid of its own. */
	const void *vtable[SLOT_COUNT];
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

/* NULL unless @type, which may be NULL, is an Objective-C exception's. */
static struct thrown *thrown_with(struct catch_type *type)
{
	if (!type || type->methods[SLOT_CATCHES - SLOT_DESTRUCTOR] != catches)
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

static bool is_foundation_exception(id exception)
{
	Class cls = object_getClass(exception);

	while (cls && strcmp(class_getName(cls), "NSException") != 0)
		cls = class_getSuperclass(cls);
	return cls != Nil;
}

static _Noreturn void report_uncaught(const struct thrown *thrown)
{
	/* A Foundation's handler exits, without saying where the throw was. */
	bool has_foundation = is_foundation_exception(thrown->obj);

	if (!has_foundation)
		handle_uncaught(thrown->obj);
	kobjc_report("uncaught exception %p of class %s", (void *)thrown->obj,
		     object_getClassName(thrown->obj));
	kobjc_report_backtrace(__builtin_return_address(0));
	if (has_foundation)
		handle_uncaught(thrown->obj);
	/* The default one would only say the same again. */
	if (thrown->cxx->program_handler)
		thrown->cxx->program_handler();
	abort();
}

/* Higher for a runtime that is more likely to be the one that is terminating. */
static int suspicion(const struct kobjc_cxx *cxx)
{
	if (!__atomic_load_n(&cxx->default_handler, __ATOMIC_ACQUIRE))
		return 0;
	return 1 + !!cxx->program_handler + 2 * !!cxx->call.globals()->caught;
}

static void terminate_handler(void)
{
	const struct kobjc_cxx *cxx = kobjc_cxx_list();
	const struct thrown *thrown = NULL;
	static __thread bool is_terminating;

	for (const struct kobjc_cxx *each = cxx; each; each = each->next)
		if (suspicion(each) > suspicion(cxx))
			cxx = each;
	/* The program's handler may chain to the one that it has replaced. */
	if (is_terminating || !cxx)
		abort();
	is_terminating = true;

	if (cxx->call.globals()->caught)
		thrown = thrown_with(cxx->call.current_exception_type());
	if (thrown)
		report_uncaught(thrown);
	(cxx->program_handler ?: cxx->default_handler ?: abort)();
}

/* Setting no handler brings back the default, which has no name. */
static void hook_terminate(struct kobjc_cxx *cxx)
{
	kobjc_terminate_handler previous, standard;

	if (__atomic_load_n(&cxx->is_hooked, __ATOMIC_RELAXED) ||
	    __atomic_exchange_n(&cxx->is_hooked, true, __ATOMIC_RELAXED))
		return;
	previous = cxx->call.set_terminate(NULL);
	standard = cxx->call.set_terminate(terminate_handler);
	cxx->program_handler = previous == standard ? NULL : previous;
	__atomic_store_n(&cxx->default_handler, standard ?: abort,
			 __ATOMIC_RELEASE);
}

static void destroy_thrown(void *exception)
{
	const struct thrown *thrown = exception;

	if (thrown->retained)
		objc_release(thrown->obj);
}

static struct thrown *wrap(id obj, struct kobjc_cxx *cxx)
{
	/* It must outlive the pools that are popped on its way. */
	bool retained = obj && kobjc_optional_method(obj, @selector(retain));
	struct thrown *thrown;

	hook_terminate(cxx);
	if (retained)
		objc_retain(obj);
	thrown = cxx->call.allocate_exception(sizeof(*thrown));
	*thrown = (struct thrown){
		.obj = obj,
		.retained = retained,
		.cxx = cxx,
		.type = { &thrown->vtable[SLOT_DESTRUCTOR],
			  object_getClassName(obj), object_getClass(obj) },
	};
	memcpy(thrown->vtable, objc_ehtype_vtable, sizeof(thrown->vtable));
	thrown->vtable[SLOT_TYPEID] = cxx->call.type_info_type;
	return thrown;
}

static _Noreturn void throw_wrapped(struct thrown *thrown)
{
	thrown->cxx->call.throw_exception(thrown, &thrown->type,
					  destroy_thrown);
	__builtin_unreachable();
}

void _objc_throw_in(void *exception, struct kobjc_cxx_link *link)
{
	struct kobjc_cxx *cxx = kobjc_cxx(link);

	kobjc_happens_after(KOBJC_CHANGES);
	throw_wrapped(wrap(preprocess(exception), cxx));
}

/*
 * Called by the unwinder, which is left for good. The frames before @context
 * have been cleaned up, but are still on the stack.
 */
static _Noreturn void throw_anew(struct _Unwind_Exception *exception,
				 const struct thrown *old,
				 struct kobjc_cxx *cxx,
				 struct _Unwind_Context *context)
{
	const struct kobjc_cxx *old_cxx = old->cxx;
	struct thrown *thrown = wrap(old->obj, cxx);

	thrown->search_from = _Unwind_GetCFA(context);
	thrown->clean_from = thrown->search_from;
	old_cxx->call.begin_catch(exception);
	old_cxx->call.end_catch();
	throw_wrapped(thrown);
}

static bool has_reached(_Unwind_Word *frame, struct _Unwind_Context *context)
{
	if (*frame && *frame == _Unwind_GetCFA(context))
		*frame = 0;
	return !*frame;
}

_Unwind_Reason_Code
_objc_personality_in(int version, _Unwind_Action actions,
		     _Unwind_Exception_Class exception_class,
		     struct _Unwind_Exception *exception,
		     struct _Unwind_Context *context,
		     struct kobjc_cxx_link *link)
{
	struct thrown *thrown = thrown_with(kobjc_cxx_thrown_type(exception));
	struct kobjc_cxx *cxx = kobjc_cxx(link);

	if (thrown &&
	    !has_reached(actions & _UA_SEARCH_PHASE ? &thrown->search_from :
						      &thrown->clean_from,
			 context))
		return _URC_CONTINUE_UNWIND;
	if (thrown && thrown->cxx != cxx) {
		if (actions & _UA_SEARCH_PHASE)
			return _URC_HANDLER_FOUND;
		throw_anew(exception, thrown, cxx, context);
	}
	return cxx->call.personality(version, actions, exception_class,
				     exception, context);
}

objc_exception_preprocessor
objc_setExceptionPreprocessor(objc_exception_preprocessor preprocessor)
{
	kobjc_happens_before(KOBJC_CHANGES);
	return atomic_exchange(&preprocess, preprocessor ?: throw_as_is);
}

objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher matcher)
{
	kobjc_happens_before(KOBJC_CHANGES);
	return atomic_exchange(&match, matcher ?: is_kind_of);
}

objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler)
{
	/* A framework may throw when memory is too short to load a library. */
	kobjc_cxx(NULL);
	kobjc_happens_before(KOBJC_CHANGES);
	return atomic_exchange(&handle_uncaught, handler ?: ignore);
}
