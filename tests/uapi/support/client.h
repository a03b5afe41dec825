/* SPDX-License-Identifier: MIT */
/*
 * A client of /dev/kobjc that does without the library. Classes, categories and
 * IMPs are only numbers to the kernel, so here they are small constants.
 */
#ifndef KOBJC_TESTS_CLIENT_H
#define KOBJC_TESTS_CLIENT_H

#include <fcntl.h>
#include <stdint.h>
#include <sys/ioctl.h>

#include <linux/kobjc.h>

#include "check.h"

#define DEVICE "/dev/kobjc"
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define ADDRESS(pointer) ((__u64)(uintptr_t)(pointer))
#define POINTER(address) ((void *)(uintptr_t)(address))
#define META(cls) ((cls) + 8)
#ifdef __x86_64__
#define PAGE 4096UL
#else
#define PAGE ((size_t)getpagesize())
#endif
#define MIB (1UL << 20)

enum { MISS_IMP = 0xe10, FORWARD_IMP, NOP_IMP };

struct runtime {
	int fd;
	__u64 cookie;
	char *arena;
	size_t arena_size;
};

struct call {
	unsigned long command;
	const char *name;
	/* Zero stands for the runtime's, here and in the header's cookie. */
	int fd;
	/* Unnamed, by -fms-extensions, so that its members are the call's. */
	union kobjc_request;
};

/* KOBJC_IOC_@what, with these fields of its struct kobjc_@type. */
#define CALL(what, type, ...)                                                 \
	((struct call){ .command = KOBJC_IOC_##what,                          \
			.name = #what,                                        \
			.type = { .header.size = sizeof(struct kobjc_##type), \
				  __VA_ARGS__ } })
#define SEND(...) send_call(CALL(__VA_ARGS__))

/* The runtime that calls go to, and this thread's last reply. */
extern struct runtime runtime;
extern _Thread_local struct call reply;
/* That of every runtime. */
extern struct kobjc_reclaim mailbox;

int open_device(void);
struct call create_call(void *arena, size_t size);
struct call extend_call(void *address, size_t offset, size_t size);
struct call adopt_call(int fd, __u64 cookie);
struct call map_call(const struct kobjc_image_desc *images, __u32 count);
struct call lookup_call(__u64 cls, const char *name, __u32 flags);
struct call pair_call(__u64 cls, __u64 superclass, const char *name);

/* Returns what the ioctl does, or a negative errno. */
int send_call(struct call call);
/* Likewise, for a request that is sent as it is and where it is. */
int send_raw(int fd, unsigned long command, __u64 request);

void start_runtime(int fd, size_t arena_size);
void start_runtime_at(int fd, char *arena, size_t arena_size);
void stop_runtime(void);
/* Makes the clone that @fd has this process's runtime, as after a fork. */
void adopt_runtime(int fd, __u64 cookie);
/* For a runtime that belongs to @owner. */
int open_observer(pid_t owner);
/* A line of the runtime's fdinfo, without its "kobjc-". */
long count_of(const char *name);

__u64 selector(const char *name);
/* What a message would run: an IMP or FORWARD_IMP. Or a negative errno. */
long imp_of(__u64 cls, const char *name);
struct kobjc_class_desc class_desc(__u64 cls, __u64 superclass,
				   const char *name);
/* Returns records to free(), and their size through @size. */
char *inspect(__u64 cls, size_t *size);
struct kobjc_class_record class_record(__u64 cls);

#endif /* KOBJC_TESTS_CLIENT_H */
