/* SPDX-License-Identifier: MIT */
/* The same C++ in several libraries, each with a C++ runtime of its own. */
#ifndef KOBJC_TESTS_GUEST_CXX_H
#define KOBJC_TESTS_GUEST_CXX_H

#include <objc/objc.h>

struct guest {
	/* Each calls @body below a destructor that logs how many are in flight. */
	id (*catch_as_cxx)(void (^body)(void));
	id (*catch_as_objc)(void (^body)(void));
	int (*catch_int)(void (^body)(void));
	void (*pass_through)(void (^body)(void));
	void (*carry)(void (^body)(void));

	void (*throw_object)(id obj);
	void (*throw_int)(int number);
	int (*in_flight)(void);
	/* Sets a handler that exits with 42 if the exception is a Probe. */
	void (*set_terminate)(void);
};

#endif /* KOBJC_TESTS_GUEST_CXX_H */
