// SPDX-License-Identifier: MIT
/* Why the device cannot be opened, and what helps. The commands use this too. */

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "descriptor.h"
#include "remedy.h"

#define PASS_IT_IN                                                    \
	"(systemd: BindPaths=/dev/kobjc and DeviceAllow=/dev/kobjc; " \
	"bwrap: --dev-bind /dev/kobjc /dev/kobjc; docker: --device /dev/kobjc)"

static const char *const remedies[] = {
	[KOBJC_BARRIER_NO_MODULE] =
		"load the module (sudo modprobe kobjc, or sudo insmod kobjc.ko)",
	[KOBJC_BARRIER_NO_SYSFS] =
		"this sandbox must be given the device, on a host that has the module " PASS_IT_IN,
	[KOBJC_BARRIER_HIDDEN] =
		"the module is loaded, so have this sandbox pass the device in " PASS_IT_IN,
	[KOBJC_BARRIER_FORBIDDEN] =
		"have this sandbox or security profile allow the device " PASS_IT_IN,
	[KOBJC_BARRIER_STALE_NODE] =
		"the node is older than the loaded module, so restart this container or make the node again",
	[KOBJC_BARRIER_ROOT_ONLY] =
		"give the device to a group (sudo addgroup --system kobjc, install kobjc's udev rule, "
		"then sudo udevadm trigger /dev/kobjc) and join that",
	[KOBJC_BARRIER_GROUP] =
		"join the device's group (sudo adduser $USER kobjc, then log in again; "
		"systemd: SupplementaryGroups=kobjc)",
	[KOBJC_BARRIER_DESCRIPTORS] =
		"leave the runtime one file descriptor, or raise the limit",
	[KOBJC_BARRIER_MEMORY] = KOBJC_MORE_MEMORY,
};

/* Its parameter gives it this directory even if it is built into the kernel. */
enum kobjc_module_state kobjc_module_state(void)
{
	struct stat status;

	if (!stat("/sys/module/kobjc", &status))
		return KOBJC_MODULE_LOADED;
	if (errno == ENOENT && !stat("/sys/module", &status))
		return KOBJC_MODULE_ABSENT;
	return KOBJC_MODULE_UNKNOWN;
}

static enum kobjc_barrier why_missing(int error)
{
	switch (kobjc_module_state()) {
	case KOBJC_MODULE_ABSENT:
		return KOBJC_BARRIER_NO_MODULE;
	case KOBJC_MODULE_LOADED:
		return error == ENOENT ? KOBJC_BARRIER_HIDDEN :
					 KOBJC_BARRIER_STALE_NODE;
	default:
		return KOBJC_BARRIER_NO_SYSFS;
	}
}

/* faccessat() heeds the node's permissions, but not a mount's nodev or AppArmor. */
static enum kobjc_barrier why_denied(void)
{
	struct stat status;

	if (stat(KOBJC_DEVICE, &status) || !S_ISCHR(status.st_mode) ||
	    !faccessat(AT_FDCWD, KOBJC_DEVICE, R_OK, AT_EACCESS))
		return KOBJC_BARRIER_FORBIDDEN;
	if (!status.st_gid || !(status.st_mode & 0040))
		return KOBJC_BARRIER_ROOT_ONLY;
	return KOBJC_BARRIER_GROUP;
}

enum kobjc_barrier kobjc_find_barrier(int error)
{
	switch (error) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		return why_missing(error);
	case EACCES:
		return why_denied();
	case EMFILE:
	case ENFILE:
		return KOBJC_BARRIER_DESCRIPTORS;
	case ENOMEM:
		return KOBJC_BARRIER_MEMORY;
	default:
		return KOBJC_BARRIER_FORBIDDEN;
	}
}

const char *kobjc_remedy(enum kobjc_barrier barrier)
{
	return remedies[barrier];
}
