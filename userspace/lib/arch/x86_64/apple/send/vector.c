// SPDX-License-Identifier: MIT
/* How much vector state a trampoline has to save, and a send to clear. */

#include <cpuid.h>
#include <sys/platform/x86.h>

#include "apple/send/send.h"

#define CPUID_XSAVE_LEAF 0xd
#define XSAVE_ZMM_COMPONENT 6
/* The legacy area, the header and the upper halves of ymm0-15. */
#define XSAVE_AVX_SIZE (512 + 64 + 256)

/* The bits of XCR0 that the kernel sets if it saves xmm and ymm registers. */
#define XCR0_AVX 0x6

/* Bytes that a trampoline needs for XSAVE, or zero to save the SSE registers. */
uint32_t kobjc_xsave_size;
/* Whether a message to nil has more than an xmm register to clear. */
OBJC_EXPORT bool _objc_has_avx;
bool _objc_has_avx;

static bool kernel_allows_avx(void)
{
	uint32_t low, high;

	__asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
	return (low & XCR0_AVX) == XCR0_AVX;
}

void kobjc_measure_vector_state(void)
{
	unsigned int size, offset, unused;

	/* Present, not active: a program may use what glibc is told to shun. */
	if (!CPU_FEATURE_PRESENT(OSXSAVE))
		return;

	_objc_has_avx = CPU_FEATURE_PRESENT(AVX) && kernel_allows_avx();
	kobjc_xsave_size = XSAVE_AVX_SIZE;
	if (!CPU_FEATURE_PRESENT(AVX512F))
		return;

	__cpuid_count(CPUID_XSAVE_LEAF, XSAVE_ZMM_COMPONENT, size, offset,
		      unused, unused);
	if (offset + size > kobjc_xsave_size)
		kobjc_xsave_size = offset + size;
}
