// SPDX-License-Identifier: MIT
/*
 * Entering and leaving @catch and @finally.
 *
 * A C++ runtime cannot hold a foreign exception, such as the one that ends a
 * thread, while it holds any other. So those it holds are put aside meanwhile.
 */
#include <stdlib.h>

#include "core/base/report.h"
#include "cxx.h"

struct foreign_catch {
	struct foreign_catch *outer;
	const struct kobjc_cxx *cxx;
	struct _Unwind_Exception *exception;
	/* The runtime's list of caught exceptions, before this one and with it. */
	void *put_aside;
	void *caught;
};

static __thread struct foreign_catch *foreign_catches;

/* NULL if the innermost handler's exception is native. Rethrown, it is unheld. */
static struct foreign_catch *innermost_foreign(const struct kobjc_cxx *cxx)
{
	struct foreign_catch *foreign = foreign_catches;
	void *caught;

	if (!foreign || foreign->cxx != cxx)
		return NULL;
	caught = cxx->call.globals()->caught;
	return !caught || caught == foreign->caught ? foreign : NULL;
}

void *_objc_begin_catch_in(struct _Unwind_Exception *exception,
			   struct kobjc_cxx_link *link)
{
	const struct kobjc_cxx *cxx = kobjc_cxx(link);
	struct kobjc_cxx_globals *globals;
	struct foreign_catch *foreign;

	if (kobjc_cxx_is_native(cxx, exception))
		return cxx->call.begin_catch(exception);

	globals = cxx->call.globals();
	foreign = kobjc_must(malloc(sizeof(*foreign)));
	*foreign = (struct foreign_catch){ foreign_catches, cxx, exception,
					   globals->caught, NULL };
	globals->caught = NULL;
	cxx->call.begin_catch(exception);
	foreign->caught = globals->caught;
	foreign_catches = foreign;
	return NULL;
}

void _objc_end_catch_in(struct kobjc_cxx_link *link)
{
	const struct kobjc_cxx *cxx = kobjc_cxx(link);
	struct foreign_catch *foreign = innermost_foreign(cxx);

	cxx->call.end_catch();
	if (!foreign)
		return;
	cxx->call.globals()->caught = foreign->put_aside;
	foreign_catches = foreign->outer;
	free(foreign);
}

/*
 * For a foreign exception libstdc++ would count one more in flight for good, and
 * libc++abi would turn the end of a thread into an ordinary throw.
 */
void _objc_rethrow_in(struct kobjc_cxx_link *link)
{
	const struct kobjc_cxx *cxx = kobjc_cxx(link);
	struct foreign_catch *foreign = innermost_foreign(cxx);

	if (foreign) {
		cxx->call.globals()->caught = NULL;
		_Unwind_Resume_or_Rethrow(foreign->exception);
	} else {
		cxx->call.rethrow();
	}
	_objc_terminate_in(link);
}

void _objc_terminate_in(struct kobjc_cxx_link *link)
{
	kobjc_cxx(link)->call.terminate();
	__builtin_unreachable();
}
