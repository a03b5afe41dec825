/* SPDX-License-Identifier: MIT */
/*
 * after(COMMAND, ACTION) runs ACTION when that ioctl next returns, and before()
 * when it is next called.
 */
#ifndef KOBJC_TESTS_INTERPOSE_H
#define KOBJC_TESTS_INTERPOSE_H

#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/kobjc.h>

static unsigned long awaited_command;
static void (*before_command)(void), (*after_command)(void);

static void act_on(unsigned long command, void (*action)(void))
{
	if (command == awaited_command && action) {
		awaited_command = 0;
		action();
	}
}

/* Stands in for libc's, so that a test can act just beside a request. */
int ioctl(int descriptor, unsigned long command, ...)
{
	va_list arguments;
	int result;

	act_on(command, before_command);
	va_start(arguments, command);
	result = (int)syscall(SYS_ioctl, descriptor, command,
			      va_arg(arguments, void *));
	va_end(arguments);
	act_on(command, after_command);
	return result;
}

static inline void before(unsigned long command, void (*action)(void))
{
	before_command = action;
	after_command = NULL;
	awaited_command = command;
}

static inline void after(unsigned long command, void (*action)(void))
{
	before_command = NULL;
	after_command = action;
	awaited_command = command;
}

#endif /* KOBJC_TESTS_INTERPOSE_H */
