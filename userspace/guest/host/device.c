// SPDX-License-Identifier: MIT
/* Whether a command can run on this machine's own module. */
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/kernel/descriptor.h"
#include "core/kernel/remedy.h"

/* Returns NULL if nothing is wrong. */
static const char *try_device(void)
{
	int fd = open(KOBJC_DEVICE, O_RDONLY | O_CLOEXEC), version;

	if (fd < 0)
		return kobjc_remedy(kobjc_find_barrier(errno));
	version = ioctl(fd, KOBJC_IOC_ABI_VERSION);
	close(fd);
	if (version < 0)
		return "run kobjc doctor to see why its device does not answer";
	if (version != KOBJC_ABI_VERSION)
		return "it and kobjc-run differ in ABI version, so " KOBJC_RELOAD_MODULE;
	return NULL;
}

bool device_is_usable(void)
{
	return !try_device();
}

/* NULL unless the module is loaded. */
const char *remedy_for_device(void)
{
	return kobjc_module_state() == KOBJC_MODULE_LOADED ? try_device() :
							     NULL;
}
