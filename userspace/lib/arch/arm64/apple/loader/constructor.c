// SPDX-License-Identifier: MIT

#include "apple/loader/constructor.h"

enum { BTI, IMAGE_PAGE, ENTRY_PAGE, IMAGE_OFFSET, ENTRY_OFFSET, JUMP, COUNT };

#define ADRP_OPERAND 0x60ffffe0
#define OFFSET_OPERAND 0x003ffc00
/* What adrp calls a page, whatever the kernel's are. */
#define ADRP_PAGE 4096

static const struct {
	uint32_t bits;
	/* The bits that the linker fills in. */
	uint32_t operand;
} model[COUNT] = {
	/* bti c */
	[BTI] = { 0xd503245f, 0 },
	/* adrp x0, kobjc_image */
	[IMAGE_PAGE] = { 0x90000000, ADRP_OPERAND },
	/* adrp x16, :got:kobjc_image_start */
	[ENTRY_PAGE] = { 0x90000010, ADRP_OPERAND },
	/* add x0, x0, :lo12:kobjc_image */
	[IMAGE_OFFSET] = { 0x91000000, OFFSET_OPERAND },
	/* ldr x16, [x16, :got_lo12:kobjc_image_start] */
	[ENTRY_OFFSET] = { 0xf9400210, OFFSET_OPERAND },
	/* br x16 */
	[JUMP] = { 0xd61f0200, 0 },
};

const size_t kobjc_constructor_size = COUNT * sizeof(uint32_t);

/* The distance is signed, with its high bits at 5 to 23 and its low at 29. */
static uintptr_t page_of(const uint32_t *adrp)
{
	intptr_t high = (int32_t)(*adrp << 8) >> 13, low = *adrp >> 29 & 3;

	return ((uintptr_t)adrp / ADRP_PAGE + high * 4 + low) * ADRP_PAGE;
}

static uintptr_t offset_of(uint32_t instruction)
{
	return (instruction & OFFSET_OPERAND) >> __builtin_ctz(OFFSET_OPERAND);
}

bool kobjc_decode_constructor(const void *code, struct kobjc_constructor *found)
{
	const uint32_t *given = code;

	for (int i = 0; i < COUNT; i++)
		if ((given[i] & ~model[i].operand) != model[i].bits)
			return false;

	found->image =
		page_of(&given[IMAGE_PAGE]) + offset_of(given[IMAGE_OFFSET]);
	found->entry = page_of(&given[ENTRY_PAGE]) +
		       offset_of(given[ENTRY_OFFSET]) * sizeof(void *);
	return true;
}
