// SPDX-License-Identifier: MIT
/* Takes a little of the static TLS that is left. */

static __thread char bytes[16] __attribute__((tls_model("initial-exec")));

char *thread_bytes(void)
{
	return bytes;
}
