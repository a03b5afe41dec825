/* SPDX-License-Identifier: MIT */
/* The process's runtime in the kernel, and the arena that is mapped from it. */
#ifndef KOBJC_CORE_KERNEL_DEVICE_H
#define KOBJC_CORE_KERNEL_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

#include "arena.h"
#include "core/base/compiler.h"

/* What the layers that both ABIs share have to be told about one of them. */
struct kobjc_front_end {
	/* As in struct kobjc_create. */
	uintptr_t miss_imp;
	uintptr_t forward_imp;
	uintptr_t nop_imp;
	const struct kobjc_plain_method *plain_methods;
	uint32_t plain_count;
	const char *(*class_name)(void *cls);
	/* Points a class or metaclass to a table that any thread may use. */
	void (*set_table)(void *cls, const struct kobjc_table *table);
	/* Stores the ivar offsets that the kernel has moved. */
	void (*slide_ivars)(void *cls);
};

#define KOBJC_REASON_SIZE 384

/* The front end's first constructor sets it. */
extern KOBJC_HIDDEN struct kobjc_front_end kobjc_front_end;

/* Opens the device and makes a runtime, or leaves nothing but the @reason. */
bool kobjc_device_create(char reason[KOBJC_REASON_SIZE]);
bool kobjc_device_is_open(void);
/* Returns whether requests still reach that runtime, or else the @reason. */
bool kobjc_device_check(char reason[KOBJC_REASON_SIZE]);

/*
 * Sends a request whose header has its size and flags. Returns what the ioctl
 * does, or a negative errno. Safe in a signal handler.
 */
int kobjc_device_send(unsigned long command, struct kobjc_header *request);

/* The three steps of a fork, with the gate closed. */
void kobjc_device_clone(void);
void kobjc_device_drop_clone(void);
void kobjc_device_adopt_clone(void);

#endif /* KOBJC_CORE_KERNEL_DEVICE_H */
