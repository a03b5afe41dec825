// SPDX-License-Identifier: MIT
/* A library for runtimes.m. */
#include "guest-cxx.h"

#include <cxxabi.h>
#include <exception>
#include <typeinfo>

#include <objc/NSObject.h>

#include "check.h"

namespace
{
struct Guard {
	~Guard()
	{
		event("%d", std::uncaught_exceptions());
	}
};

void guarded(void (^body)(void))
{
	Guard guard;

	body();
}

id catch_as_cxx(void (^body)(void))
{
	try {
		guarded(body);
	} catch (const std::exception &) {
		event("exception");
	} catch (void *) {
		event("pointer");
	} catch (NSObject *obj) {
		return obj;
	}
	return nil;
}

id catch_as_objc(void (^body)(void))
{
	@try {
		guarded(body);
	} @catch (NSObject *obj) {
		return obj;
	}
	return nil;
}

int catch_int(void (^body)(void))
{
	try {
		guarded(body);
	} catch (int number) {
		return number;
	}
	return 0;
}

void pass_through(void (^body)(void))
{
	@try {
		guarded(body);
	} @finally {
		event("finally");
	}
}

void carry(void (^body)(void))
{
	std::exception_ptr carried;

	try {
		guarded(body);
	} catch (...) {
		carried = std::current_exception();
	}
	std::rethrow_exception(carried);
}

void throw_object(id obj)
{
	@throw obj;
}

void throw_int(int number)
{
	throw number;
}

void exit_if_probe()
{
	const char *name = abi::__cxa_current_exception_type()->name();

	_exit(strcmp(name, "Probe") ? 1 : 42);
}

void set_terminate()
{
	std::set_terminate(exit_if_probe);
}
} // namespace

OBJC_EXPORT const struct guest guest = {
	catch_as_cxx,  catch_as_objc, catch_int, pass_through,
	carry,	       throw_object,  throw_int, std::uncaught_exceptions,
	set_terminate,
};
