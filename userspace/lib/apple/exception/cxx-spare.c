// SPDX-License-Identifier: MIT
/* The library's own C++ runtime: object.mk hides libsupc++ in this object. */
#include "cxx-spare.h"

extern char KOBJC_EACH_CXX_SYMBOL(KOBJC_CXX_STRONG);

const struct kobjc_cxx_symbols kobjc_spare_cxx = { KOBJC_EACH_CXX_SYMBOL(
	KOBJC_CXX_FIELD) };
