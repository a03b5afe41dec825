// SPDX-License-Identifier: MIT
/* Which vector registers a trampoline has to save. */

#include <sys/auxv.h>

#include "apple/send/send.h"

bool kobjc_has_sve;

void kobjc_measure_vector_state(void)
{
	kobjc_has_sve = getauxval(AT_HWCAP) & HWCAP_SVE;
}
