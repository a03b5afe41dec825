// SPDX-License-Identifier: MIT
/* A library whose constructor waits for a thread of ending.c to end. */

void end_worker(void);

__attribute__((constructor)) static void join(void)
{
	end_worker();
}
