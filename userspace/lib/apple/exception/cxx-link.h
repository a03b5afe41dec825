/* SPDX-License-Identifier: MIT */
/*
 * How an image tells the library which C++ runtime its own code calls, which may
 * be one that is hidden in the image. Programs carry this format.
 */
#ifndef KOBJC_APPLE_EXCEPTION_CXX_LINK_H
#define KOBJC_APPLE_EXCEPTION_CXX_LINK_H

#include <stddef.h>
#include <unwind.h>

typedef void (*kobjc_terminate_handler)(void);

/* A thread's exceptions. */
struct kobjc_cxx_globals {
	void *caught;
	unsigned int uncaught_count;
};

/* By the Itanium C++ ABI. */
struct kobjc_cxx_symbols {
	void *(*allocate_exception)(size_t size);
	void (*throw_exception)(void *exception, void *type,
				void (*destroy)(void *exception));
	void (*rethrow)(void);
	void *(*begin_catch)(void *unwind_exception);
	void (*end_catch)(void);
	void *(*current_exception_type)(void);
	struct kobjc_cxx_globals *(*globals)(void);
	_Unwind_Personality_Fn personality;
	kobjc_terminate_handler (*set_terminate)(kobjc_terminate_handler next);
	void (*terminate)(void);
	/* typeid(std::type_info) */
	const void *type_info_type;
};

/* clang-format off */
#define KOBJC_EACH_CXX_SYMBOL(X)					\
	X(allocate_exception, "__cxa_allocate_exception"),		\
	X(throw_exception, "__cxa_throw"),				\
	X(rethrow, "__cxa_rethrow"),					\
	X(begin_catch, "__cxa_begin_catch"),				\
	X(end_catch, "__cxa_end_catch"),					\
	X(current_exception_type, "__cxa_current_exception_type"),	\
	X(globals, "__cxa_get_globals"),					\
	X(personality, "__gxx_personality_v0"),				\
	X(set_terminate, "_ZSt13set_terminatePFvvE"),			\
	X(terminate, "_ZSt9terminatev"),					\
	X(type_info_type, "_ZTISt9type_info")
/* clang-format on */

/* For that list: to declare each symbol, and to initialize the structure. */
#define KOBJC_CXX_STRONG(field, symbol) cxx_##field[] __asm__(symbol)
#define KOBJC_CXX_WEAK(field, symbol) \
	KOBJC_CXX_STRONG(field, symbol) __attribute__((weak))
#define KOBJC_CXX_FIELD(field, symbol) .field = (void *)cxx_##field

struct kobjc_cxx_link {
	/* The library's to set. */
	struct kobjc_cxx *runtime;
	/* Some are null if the image has no C++. */
	struct kobjc_cxx_symbols symbols;
};

/* What clang calls, for an image. The ABI fixes the other arguments. */
#pragma GCC visibility push(default)
_Noreturn void _objc_throw_in(void *exception, struct kobjc_cxx_link *link);
_Noreturn void _objc_rethrow_in(struct kobjc_cxx_link *link);
_Noreturn void _objc_terminate_in(struct kobjc_cxx_link *link);
void *_objc_begin_catch_in(struct _Unwind_Exception *exception,
			   struct kobjc_cxx_link *link);
void _objc_end_catch_in(struct kobjc_cxx_link *link);
_Unwind_Reason_Code
_objc_personality_in(int version, _Unwind_Action actions,
		     _Unwind_Exception_Class exception_class,
		     struct _Unwind_Exception *exception,
		     struct _Unwind_Context *context,
		     struct kobjc_cxx_link *link);
#pragma GCC visibility pop

#endif /* KOBJC_APPLE_EXCEPTION_CXX_LINK_H */
