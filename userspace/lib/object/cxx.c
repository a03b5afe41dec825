// SPDX-License-Identifier: MIT
/*
 * Binding to the C++ runtime. Linking with libstdc++ would slow the start of
 * every program, and would force that runtime on one that uses another. So the
 * references are weak, and a program without any C++ loads the library when it
 * first needs it.
 */
#include "cxx.h"

#include <dlfcn.h>
#include <stdbool.h>

#include "kernel/report.h"

#define CXX_LIBRARY "libstdc++.so.6"

#define CXX_SYMBOL(field, symbol)                                     \
	({                                                            \
		extern char weak_##field[] __asm__(symbol)            \
			__attribute__((weak));                        \
		(struct symbol_binding){ (void **)&cxx.field, symbol, \
					 weak_##field };              \
	})

struct symbol_binding {
	void **field;
	const char *name;
	/* NULL unless the program was linked with a definition. */
	void *linked;
};

static struct kobjc_cxx cxx;
static bool bound;

static void *loaded(void *result)
{
	if (!result)
		kobjc_fatal("exceptions need a C++ runtime: %s", dlerror());
	return result;
}

/*
 * Threads that race here store the same values. A lock would have to be held
 * while waiting for the dynamic loader's, whose holder may be throwing too.
 */
static void bind_symbols(void)
{
	const struct symbol_binding symbols[] = {
		CXX_SYMBOL(allocate_exception, "__cxa_allocate_exception"),
		CXX_SYMBOL(throw_exception, "__cxa_throw"),
		CXX_SYMBOL(rethrow, "__cxa_rethrow"),
		CXX_SYMBOL(begin_catch, "__cxa_begin_catch"),
		CXX_SYMBOL(end_catch, "__cxa_end_catch"),
		CXX_SYMBOL(current_exception_type,
			   "__cxa_current_exception_type"),
		CXX_SYMBOL(personality, "__gxx_personality_v0"),
		CXX_SYMBOL(set_terminate, "_ZSt13set_terminatePFvvE"),
		CXX_SYMBOL(terminate, "_ZSt9terminatev"),
		CXX_SYMBOL(type_info_type, "_ZTISt9type_info"),
	};
	const size_t count = sizeof(symbols) / sizeof(*symbols);
	void *library = NULL;

	for (size_t i = 0; i < count && !library; i++)
		if (!symbols[i].linked)
			library = loaded(dlopen(CXX_LIBRARY, RTLD_LAZY));
	for (size_t i = 0; i < count; i++) {
		void *address = symbols[i].linked;

		if (library)
			address = loaded(dlsym(library, symbols[i].name));
		__atomic_store_n(symbols[i].field, address, __ATOMIC_RELAXED);
	}
	__atomic_store_n(&bound, true, __ATOMIC_RELEASE);
}

const struct kobjc_cxx *kobjc_cxx(void)
{
	if (!__atomic_load_n(&bound, __ATOMIC_ACQUIRE))
		bind_symbols();
	return &cxx;
}
