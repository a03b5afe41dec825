// SPDX-License-Identifier: MIT
/* The C++ frames of exceptions.m. */

#include <cstdio>

extern "C" void cxx_throw(void)
{
	throw 42;
}

extern "C" void cxx_catch(void (*function)(void))
{
	try {
		function();
	} catch (int number) {
		std::printf("C++ caught %d\n", number);
	} catch (...) {
		std::puts("C++ caught something foreign");
	}
}

extern "C" void cxx_pass(void (*function)(void))
{
	struct Guard {
		~Guard()
		{
			std::puts("C++ destructor");
		}
	} guard;

	function();
}
