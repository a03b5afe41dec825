/* SPDX-License-Identifier: MIT */
/* after(COMMAND, ACTION) runs ACTION when that ioctl next returns. */
#ifndef KOBJC_TESTS_INTERPOSE_H
#define KOBJC_TESTS_INTERPOSE_H

#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/kobjc.h>

static unsigned long awaited_command;
static void (*after_command)(void);

/* Stands in for libc's, so that a test can act just as a request returns. */
int ioctl(int descriptor, unsigned long command, ...)
{
	va_list arguments;
	int result;

	va_start(arguments, command);
	result = (int)syscall(SYS_ioctl, descriptor, command,
			      va_arg(arguments, void *));
	va_end(arguments);
	if (command == awaited_command) {
		awaited_command = 0;
		after_command();
	}
	return result;
}

static void after(unsigned long command, void (*action)(void))
{
	after_command = action;
	awaited_command = command;
}

#endif /* KOBJC_TESTS_INTERPOSE_H */
