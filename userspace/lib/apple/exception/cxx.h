/* SPDX-License-Identifier: MIT */
/* The C++ runtimes of the process. One that has been used stays for good. */
#ifndef KOBJC_APPLE_EXCEPTION_CXX_H
#define KOBJC_APPLE_EXCEPTION_CXX_H

#include <stdbool.h>

#include "cxx-link.h"

struct kobjc_cxx {
	struct kobjc_cxx_symbols call;
	struct kobjc_cxx *next;
	/* That of an exception from its throw expressions. */
	_Unwind_Exception_Class exception_class;
	/* For exception.m: the program's terminate handler, if it had set one. */
	kobjc_terminate_handler program_handler;
	kobjc_terminate_handler default_handler;
	bool is_hooked;
};

/* The runtime of an image. For one without C++, or NULL, the process's own. */
struct kobjc_cxx *kobjc_cxx(struct kobjc_cxx_link *link);

/* The first of those that have been used. */
struct kobjc_cxx *kobjc_cxx_list(void);

/* Whether @cxx takes @exception for one of its own. */
bool kobjc_cxx_is_native(const struct kobjc_cxx *cxx,
			 const struct _Unwind_Exception *exception);

/* The std::type_info of what was thrown, or NULL if no C++ runtime threw it. */
void *kobjc_cxx_thrown_type(const struct _Unwind_Exception *exception);

#endif /* KOBJC_APPLE_EXCEPTION_CXX_H */
