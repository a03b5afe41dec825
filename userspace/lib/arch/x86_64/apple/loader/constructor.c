// SPDX-License-Identifier: MIT

#include <string.h>

#include "apple/loader/constructor.h"

struct instructions {
	/* lea kobjc_image(%rip), %rdi */
	unsigned char load[3];
	int32_t to_image;
	/* jmp *kobjc_image_start@GOTPCREL(%rip) */
	unsigned char jump[2];
	int32_t to_entry;
} __attribute__((packed));

static const struct instructions model = {
	.load = { 0x48, 0x8d, 0x3d },
	.jump = { 0xff, 0x25 },
};

/* It comes first, except in the start object of the first release. */
static const unsigned char endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };

const size_t kobjc_constructor_size = sizeof(endbr64) + sizeof(model);

bool kobjc_decode_constructor(const void *code, struct kobjc_constructor *found)
{
	const struct instructions *given = code;

	if (!memcmp(code, endbr64, sizeof(endbr64)))
		given = (const void *)((const char *)code + sizeof(endbr64));
	/* Each distance is from the end of its instruction. */
	found->image = (uintptr_t)given->jump + given->to_image;
	found->entry = (uintptr_t)(given + 1) + given->to_entry;
	return !memcmp(given->load, model.load, sizeof(model.load)) &&
	       !memcmp(given->jump, model.jump, sizeof(model.jump));
}
