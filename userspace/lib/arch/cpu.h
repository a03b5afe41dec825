/* SPDX-License-Identifier: MIT */
/*
 * What the portable code needs of a CPU. Each CPU's cpu.h has:
 *
 * KOBJC_ADDRESS_BITS	the width of an address that mmap() gives unasked
 * KOBJC_TAG_BITS	how many of a pointer's top bits the CPU ignores
 * KOBJC_MAX_PAGE_SIZE	which every page size divides
 * KOBJC_GNU_FIELD_ALIGNMENT
 *			the most that GCC's runtime aligns a structure's field
 * KOBJC_EMPTY_FIELD_ALIGNS
 *			whether a bit field of no width aligns its structure
 * KOBJC_HAS_OWNERS	whether kobjc_replace_if_owner() can succeed
 * KOBJC_FEATURES	the branch protection that the assembly keeps, as the
 *			value of the ELF property KOBJC_FEATURES_PROPERTY
 *
 * It defines the functions below, and two macros for assembly: branch_target,
 * which starts a function, and jump_with_address.
 */
#ifndef KOBJC_ARCH_CPU_H
#define KOBJC_ARCH_CPU_H

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Compare and exchange, atomic for this thread's signal handlers at least. */
static inline bool kobjc_replace_locally(uint32_t *word, uint32_t *seen,
					 uint32_t value);

/*
 * The same if *@owner is @self, as one restartable sequence. It fails, having
 * written nothing, if the thread is interrupted between that test and its store.
 */
static inline bool kobjc_replace_if_owner(uint32_t *word, uint32_t seen,
					  uint32_t value, void *const *owner,
					  const void *self,
					  ptrdiff_t rseq_offset);

/*
 * If the code at a return address is what ARC compiles to claim the result, the
 * address after its call. Otherwise NULL.
 */
static inline const void *kobjc_claimant_after(const void *return_address);

#endif /* __ASSEMBLER__ */

#if defined(__x86_64__)
#include "x86_64/cpu.h"
#elif defined(__aarch64__)
#include "arm64/cpu.h"
#else
#error "kobjc does not support this CPU"
#endif

#endif /* KOBJC_ARCH_CPU_H */
