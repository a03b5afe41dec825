// SPDX-License-Identifier: MIT
/* A C library whose constructor has the same instructions as the start object's. */
#include <stdlib.h>

__attribute__((used)) static char zeros[256];

#ifdef __aarch64__
__asm__(".text\n"
	".type pass_zeros, %function\n"
	"pass_zeros: bti c\n"
	"adrp x0, zeros\n"
	"adrp x16, :got:unsetenv\n"
	"add x0, x0, :lo12:zeros\n"
	"ldr x16, [x16, :got_lo12:unsetenv]\n"
	"br x16\n"
	".pushsection .init_array, \"aw\"\n"
	".balign 8\n"
	".quad pass_zeros\n"
	".popsection");
#else
__attribute__((constructor)) static void pass_zeros(void)
{
	unsetenv(zeros);
}
#endif
