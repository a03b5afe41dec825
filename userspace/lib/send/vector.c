// SPDX-License-Identifier: MIT
/* How much vector state a trampoline has to save. */

#include <cpuid.h>
#include <sys/platform/x86.h>

#include "send.h"

#define CPUID_XSAVE_LEAF 0xd
#define XSAVE_ZMM_COMPONENT 6
/* The legacy area, the header and the upper halves of ymm0-15. */
#define XSAVE_AVX_SIZE (512 + 64 + 256)

uint32_t kobjc_xsave_size;

void kobjc_measure_vector_state(void)
{
	unsigned int size, offset, unused;

	/* Present, not active: a program may use what glibc is told to shun. */
	if (!CPU_FEATURE_PRESENT(OSXSAVE))
		return;

	kobjc_xsave_size = XSAVE_AVX_SIZE;
	if (!CPU_FEATURE_PRESENT(AVX512F))
		return;

	__cpuid_count(CPUID_XSAVE_LEAF, XSAVE_ZMM_COMPONENT, size, offset,
		      unused, unused);
	if (offset + size > kobjc_xsave_size)
		kobjc_xsave_size = offset + size;
}
