/* SPDX-License-Identifier: MIT */
/* arm64's side of arch/cpu.h. */
#ifndef KOBJC_ARCH_ARM64_CPU_H
#define KOBJC_ARCH_ARM64_CPU_H

#define KOBJC_ADDRESS_BITS 48
#define KOBJC_TAG_BITS 8
#define KOBJC_MAX_PAGE_SIZE 65536
#define KOBJC_GNU_FIELD_ALIGNMENT __INT_MAX__
#define KOBJC_EMPTY_FIELD_ALIGNS 1
#define KOBJC_HAS_OWNERS 0

/* GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI and PAC. */
#define KOBJC_FEATURES_PROPERTY 0xc0000000
#define KOBJC_FEATURES 3

#ifdef __ASSEMBLER__

/* clang-format off */
/* Admits a call, and a jump through x16 or x17. */
.macro branch_target
	bti	c
.endm

/*
 * Jumps to @function with the argument @address. loader/constructor.c reads it,
 * so linkers must leave it alone. They rewrite a pair of instructions only if
 * it is adjacent, and an adrp only in the last 8 bytes of a page.
 */
.macro jump_with_address function, address
	adrp	x0, \address
	adrp	x16, :got:\function
	add	x0, x0, :lo12:\address
	ldr	x16, [x16, :got_lo12:\function]
	br	x16
.endm

/* Makes a frame record, with a signed return address and @size bytes above it. */
.macro enter_frame size:vararg
	paciasp
	.cfi_negate_ra_state
	stp	x29, x30, [sp, -16 - \size]!
	.cfi_def_cfa_offset 16 + \size
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	mov	x29, sp
.endm

.macro leave_frame size:vararg
	ldp	x29, x30, [sp], 16 + \size
	.cfi_restore x29
	.cfi_restore x30
	.cfi_def_cfa_offset 0
	autiasp
	.cfi_negate_ra_state
.endm

/* The argument registers, as gcc's __builtin_apply() takes them after x8. */
#define ARGUMENTS_SIZE (8 * 8 + 8 * 16)

/* Saves them with stp, or restores them with ldp, at @offset from @base. */
.macro move_arguments move, offset, base = sp
	\move	x0, x1, [\base, \offset]
	\move	x2, x3, [\base, \offset + 16]
	\move	x4, x5, [\base, \offset + 32]
	\move	x6, x7, [\base, \offset + 48]
	\move	q0, q1, [\base, \offset + 64]
	\move	q2, q3, [\base, \offset + 96]
	\move	q4, q5, [\base, \offset + 128]
	\move	q6, q7, [\base, \offset + 160]
.endm

/* Every register of a result but x0. */
.macro clear_result
	mov	x1, 0
	.irp	i, 0, 1, 2, 3
	movi	d\i, 0
	.endr
.endm
/* clang-format on */

#else

#define ARM64_MOV_X29_X29 0xaa1d03fd
#define ARM64_BL 0x94000000
#define ARM64_BL_MASK 0xfc000000
#define ARM64_BLR 0xd63f0000
#define ARM64_BLR_MASK 0xfffffc1f

/* Atomic for every thread, but with no ordering to wait for. */
static inline bool kobjc_replace_locally(uint32_t *word, uint32_t *seen,
					 uint32_t value)
{
	bool replaced;

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	replaced = __atomic_compare_exchange_n(
		word, seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return replaced;
}

/* An atomic takes no bus lock here, so every slab is shared from the start. */
static inline bool
kobjc_replace_if_owner(uint32_t *word __attribute__((unused)),
		       uint32_t seen __attribute__((unused)),
		       uint32_t value __attribute__((unused)),
		       void *const *owner __attribute__((unused)),
		       const void *self __attribute__((unused)),
		       ptrdiff_t rseq_offset __attribute__((unused)))
{
	return false;
}

/* That code is "mov x29, x29" and a call, which may load its target first. */
static inline const void *kobjc_claimant_after(const void *return_address)
{
	const uint32_t *code = return_address;

	if (code[0] != ARM64_MOV_X29_X29)
		return NULL;
	if ((code[1] & ARM64_BL_MASK) == ARM64_BL)
		return code + 2;
	return (code[3] & ARM64_BLR_MASK) == ARM64_BLR ? code + 4 : NULL;
}

#endif /* __ASSEMBLER__ */
#endif /* KOBJC_ARCH_ARM64_CPU_H */
