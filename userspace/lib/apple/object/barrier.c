// SPDX-License-Identifier: MIT
/*
 * membarrier() interrupts the threads that are running, and the kernel restarts
 * the restartable sequence of any that it interrupts or has preempted.
 *
 * User-Mode Linux has no such sequences, but it has only one CPU. There a single
 * instruction is atomic already, however late it comes.
 */
#include "barrier.h"

#include <fcntl.h>
#include <linux/membarrier.h>
#include <string.h>
#include <sys/rseq.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arch/cpu.h"
#include "core/base/report.h"

/* Not sysconf(), which answers from the thread's affinity where /sys is absent. */
static bool has_one_cpu(void)
{
	int fd = open("/sys/devices/system/cpu/possible", O_RDONLY | O_CLOEXEC);
	char text[4] = "";
	bool is_read = fd >= 0 && read(fd, text, sizeof(text) - 1) > 0;

	if (fd >= 0)
		close(fd);
	return is_read && !strcmp(text, "0\n");
}

bool kobjc_barrier_start(void)
{
	/* With other threads, registering would wait for RCU, and could race a fork. */
	if (!KOBJC_HAS_OWNERS || !__libc_single_threaded)
		return false;
	if (!__rseq_size)
		return has_one_cpu();
	return !syscall(SYS_membarrier,
			MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ, 0, 0);
}

void kobjc_barrier_all_threads(void)
{
	if (__rseq_size && syscall(SYS_membarrier,
				   MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ, 0, 0))
		kobjc_fatal(
			"membarrier() is no longer allowed (%m): allow it, or set OBJC_USE_MALLOC=YES");
}
