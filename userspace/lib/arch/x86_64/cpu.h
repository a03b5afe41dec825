/* SPDX-License-Identifier: MIT */
/* x86-64's side of arch/cpu.h. */
#ifndef KOBJC_ARCH_X86_64_CPU_H
#define KOBJC_ARCH_X86_64_CPU_H

#define KOBJC_ADDRESS_BITS 47
#define KOBJC_TAG_BITS 0
#define KOBJC_MAX_PAGE_SIZE 4096
#define KOBJC_GNU_FIELD_ALIGNMENT 16
#define KOBJC_EMPTY_FIELD_ALIGNS 0
#define KOBJC_HAS_OWNERS 1

/* GNU_PROPERTY_X86_FEATURE_1_AND: IBT and SHSTK. */
#define KOBJC_FEATURES_PROPERTY 0xc0000002
#define KOBJC_FEATURES 3

#ifdef __ASSEMBLER__

/* clang-format off */
.macro branch_target
	endbr64
.endm

/* Jumps to @function with the argument @address. loader/constructor.c reads it. */
.macro jump_with_address function, address
	lea	\address(%rip), %rdi
	jmp	*\function@GOTPCREL(%rip)
.endm
/* clang-format on */

#else

#include <sys/rseq.h>

/* One instruction, without the bus lock. */
static inline bool kobjc_replace_locally(uint32_t *word, uint32_t *seen,
					 uint32_t value)
{
	bool replaced;

	__asm__ volatile("cmpxchg %3, %1"
			 : "=@ccz"(replaced), "+m"(*word), "+a"(*seen)
			 : "r"(value)
			 : "memory");
	return replaced;
}

/* Label 3 is a struct rseq_cs. The kernel wants the signature before label 4. */
static inline bool kobjc_replace_if_owner(uint32_t *word, uint32_t seen,
					  uint32_t value, void *const *owner,
					  const void *self,
					  ptrdiff_t rseq_offset)
{
	/* clang-format off */
	__asm__ goto(".pushsection .data.rel.ro, \"aw\"\n"
		     ".balign 32\n"
		     "3:	.quad 0, 1f, 2f - 1f, 4f\n"
		     ".popsection\n"
		     "	lea 3b(%%rip), %%rax\n"
		     "	mov %%rax, %%fs:%c[field](%[area])\n"
		     "1:	mov %[seen], %%eax\n"
		     "	cmp %[self], %[owner]\n"
		     "	jne %l[failed]\n"
		     "	cmpxchg %[value], %[word]\n"
		     "2:	jne %l[failed]\n"
		     ".pushsection .text.restarts, \"ax\"\n"
		     "	.long %c[signature]\n"
		     "4:	jmp %l[failed]\n"
		     ".popsection"
		     :
		     : [word] "m"(*word), [seen] "r"(seen), [value] "r"(value),
		       [owner] "m"(*owner), [self] "r"(self),
		       [area] "r"(rseq_offset), [signature] "i"(RSEQ_SIG),
		       [field] "i"(offsetof(struct rseq, rseq_cs))
		     : "rax", "cc", "memory"
		     : failed);
	/* clang-format on */
	return true;
failed:
	return false;
}

/* That code is "mov %rax, %rdi" and a call. */
static inline const void *kobjc_claimant_after(const void *return_address)
{
	const uint8_t *code = return_address;

	if (code[0] != 0x48 || code[1] != 0x89 || code[2] != 0xc7)
		return NULL;
	code += 3;
	if (code[0] == 0xe8)
		return code + 5;
	/* Through the GOT, and what the linker may relax that to. */
	if ((code[0] == 0xff && code[1] == 0x15) ||
	    (code[0] == 0x67 && code[1] == 0xe8))
		return code + 6;
	return NULL;
}

#endif /* __ASSEMBLER__ */
#endif /* KOBJC_ARCH_X86_64_CPU_H */
