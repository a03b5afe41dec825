// SPDX-License-Identifier: MIT
/*
 * Binding to C++ runtimes. Linking with libstdc++ would slow the start of every
 * program, and would force that runtime on one that uses another. So references
 * are weak, and a process without any C++ loads the library when it first needs
 * it, to share it with the C++ that it may load later.
 *
 * No lock is taken here: it would be held while waiting for the dynamic
 * loader's, whose holder may be throwing too.
 */
#include "cxx.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>

#include "core/base/report.h"
#include "cxx-spare.h"

#define CXX_LIBRARY "libstdc++.so.6"

/* "GNUCC++" and "CLNGC++". The last byte is set by std::rethrow_exception(). */
#define GNU_CLASS 0x474e5543432b2b00
#define LLVM_CLASS 0x434c4e47432b2b00
#define DEPENDENT 1

/* How many words of an exception's header lie between these and its end. */
#define TYPE_WORD 10
#define GNU_PRIMARY_WORD 10
#define LLVM_PRIMARY_WORD 11
#define MAX_HEADER_WORDS 16

extern char KOBJC_EACH_CXX_SYMBOL(KOBJC_CXX_WEAK);

static struct kobjc_cxx_link process = {
	.symbols = { KOBJC_EACH_CXX_SYMBOL(KOBJC_CXX_FIELD) },
};

static struct kobjc_cxx *runtimes;

struct kobjc_cxx *kobjc_cxx_list(void)
{
	return __atomic_load_n(&runtimes, __ATOMIC_ACQUIRE);
}

static bool is_complete(const struct kobjc_cxx_symbols *symbols)
{
#define ADDRESS_OF(field, symbol) ((const void *)(*symbols).field)
	const void *addresses[] = { KOBJC_EACH_CXX_SYMBOL(ADDRESS_OF) };

	for (size_t i = 0; i < sizeof(addresses) / sizeof(*addresses); i++)
		if (!addresses[i])
			return false;
	return true;
}

/* A runtime counts an exception as caught only if it is of its own kind. */
static _Unwind_Exception_Class class_of(const struct kobjc_cxx_symbols *call)
{
	struct kobjc_cxx_globals *globals = call->globals(), saved = *globals;
	struct {
		void *header[MAX_HEADER_WORDS];
		struct _Unwind_Exception unwind;
	} trial = { .unwind.exception_class = GNU_CLASS };
	bool is_gnu;

	*globals = (struct kobjc_cxx_globals){ .uncaught_count = 1 };
	call->begin_catch(&trial.unwind);
	is_gnu = !globals->uncaught_count;
	*globals = saved;
	return is_gnu ? GNU_CLASS : LLVM_CLASS;
}

/* A function may have several addresses, but a runtime has one state. */
static struct kobjc_cxx *find(struct kobjc_cxx *cxx,
			      const struct kobjc_cxx_symbols *symbols)
{
	while (cxx && cxx->call.globals() != symbols->globals())
		cxx = cxx->next;
	return cxx;
}

static struct kobjc_cxx *find_or_add(const struct kobjc_cxx_symbols *symbols)
{
	struct kobjc_cxx *fresh = kobjc_must(calloc(1, sizeof(*fresh)));

	fresh->call = *symbols;
	fresh->exception_class = class_of(symbols);
	fresh->next = kobjc_cxx_list();
	for (;;) {
		struct kobjc_cxx *found = find(fresh->next, symbols);

		if (found) {
			free(fresh);
			return found;
		}
		if (__atomic_compare_exchange_n(&runtimes, &fresh->next, fresh,
						false, __ATOMIC_ACQ_REL,
						__ATOMIC_ACQUIRE))
			return fresh;
	}
}

/* Loading fails without a spare file descriptor, or after chroot(). */
static struct kobjc_cxx *bind_process(void)
{
#define LOOK_UP_SYMBOL(field, symbol) (loaded.field = dlsym(library, symbol))
	struct kobjc_cxx_symbols loaded = {};
	void *library;

	if (is_complete(&process.symbols))
		return find_or_add(&process.symbols);
	library = dlopen(CXX_LIBRARY, RTLD_LAZY);
	if (library)
		KOBJC_EACH_CXX_SYMBOL(LOOK_UP_SYMBOL);
	dlerror();
	return find_or_add(is_complete(&loaded) ? &loaded : &kobjc_spare_cxx);
}

/* The library's own references already keep what they are bound to. */
static struct kobjc_cxx *bind_image(const struct kobjc_cxx_symbols *symbols)
{
	struct dl_find_object found;
	struct kobjc_cxx *cxx;

	if (is_complete(&process.symbols))
		kobjc_cxx(NULL);
	cxx = find(kobjc_cxx_list(), symbols);
	if (cxx)
		return cxx;

	if (!_dl_find_object(symbols->globals, &found) &&
	    *found.dlfo_link_map->l_name)
		dlopen(found.dlfo_link_map->l_name,
		       RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
	return find_or_add(symbols);
}

/* The first thread's choice stands, as a handler has to end where it began. */
struct kobjc_cxx *kobjc_cxx(struct kobjc_cxx_link *link)
{
	struct kobjc_cxx *cxx, *chosen;
	int saved_errno = errno;

	link = link ?: &process;
	chosen = __atomic_load_n(&link->runtime, __ATOMIC_ACQUIRE);
	if (chosen)
		return chosen;

	if (link == &process)
		cxx = bind_process();
	else if (is_complete(&link->symbols))
		cxx = bind_image(&link->symbols);
	else
		cxx = kobjc_cxx(NULL);
	errno = saved_errno;
	return __atomic_compare_exchange_n(&link->runtime, &chosen, cxx, false,
					   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ?
		       cxx :
		       chosen;
}

static _Unwind_Exception_Class
kind_of(const struct _Unwind_Exception *exception)
{
	return exception->exception_class & ~(uint64_t)DEPENDENT;
}

bool kobjc_cxx_is_native(const struct kobjc_cxx *cxx,
			 const struct _Unwind_Exception *exception)
{
	return kind_of(exception) == cxx->exception_class;
}

void *kobjc_cxx_thrown_type(const struct _Unwind_Exception *exception)
{
	bool is_gnu = kind_of(exception) == GNU_CLASS;
	void *const *end = (void *const *)exception;

	if (!is_gnu && kind_of(exception) != LLVM_CLASS)
		return NULL;
	if (exception->exception_class & DEPENDENT) {
		const struct _Unwind_Exception *object = *(
			end - (is_gnu ? GNU_PRIMARY_WORD : LLVM_PRIMARY_WORD));

		end = (void *const *)(object - 1);
	}
	return *(end - TYPE_WORD);
}
