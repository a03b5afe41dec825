/* SPDX-License-Identifier: GPL-2.0-only */
/* What older kernels lack. No other file tests the version. */
#ifndef KOBJC_COMPAT_H
#define KOBJC_COMPAT_H

#include <linux/mm.h>
#include <linux/rcupdate.h>
#include <linux/version.h>

/* Kconfig says the same, but has no say in a build outside the kernel's tree. */
#if !defined(CONFIG_X86_64) && !defined(CONFIG_ARM64)
#error "The ordering of a send has been worked out for x86-64 and arm64 alone"
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
static inline void vm_flags_mod(struct vm_area_struct *vma, vm_flags_t set,
				vm_flags_t clear)
{
	vma->vm_flags = (vma->vm_flags | set) & ~clear;
}
#endif

/* It came with 6.3, and later releases of 6.1 have it too. */
#ifndef kvfree_rcu_mightsleep
#define kvfree_rcu_mightsleep(ptr) kvfree_rcu(ptr)
#endif

#endif /* KOBJC_COMPAT_H */
