/* SPDX-License-Identifier: MIT */
/* Why the device cannot be opened, and what helps. The commands use this too. */
#ifndef KOBJC_CORE_KERNEL_REMEDY_H
#define KOBJC_CORE_KERNEL_REMEDY_H

#define KOBJC_MORE_MEMORY "allow the process more memory or address space"
#define KOBJC_ALLOW_IOCTL "a sandbox must allow ioctl() and mmap() on it"
#define KOBJC_REPLACE_NODE "remove it and reload the module"
#define KOBJC_RELOAD_MODULE                                    \
	"install both from one release and reload the module " \
	"(sudo modprobe -r kobjc && sudo modprobe kobjc)"

enum kobjc_module_state {
	KOBJC_MODULE_ABSENT,
	KOBJC_MODULE_LOADED,
	/* The process has no /sys. */
	KOBJC_MODULE_UNKNOWN,
};

enum kobjc_barrier {
	KOBJC_BARRIER_NONE,
	KOBJC_BARRIER_NO_MODULE,
	/* Either the last or the next. */
	KOBJC_BARRIER_NO_SYSFS,
	KOBJC_BARRIER_HIDDEN,
	KOBJC_BARRIER_FORBIDDEN,
	KOBJC_BARRIER_STALE_NODE,
	KOBJC_BARRIER_ROOT_ONLY,
	KOBJC_BARRIER_GROUP,
	KOBJC_BARRIER_DESCRIPTORS,
	KOBJC_BARRIER_MEMORY,
};

enum kobjc_module_state kobjc_module_state(void);
/* @error is the positive errno of opening the device. */
enum kobjc_barrier kobjc_find_barrier(int error);
const char *kobjc_remedy(enum kobjc_barrier barrier);

#endif /* KOBJC_CORE_KERNEL_REMEDY_H */
