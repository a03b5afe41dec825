// SPDX-License-Identifier: MIT
/* kobjc doctor */

#include <core/kernel/descriptor.h>
#include <core/kernel/remedy.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "doctor.h"
#include "loader.h"

#define SWITCH_CONFIGURATION "/etc/ld.so.conf.d/00-kobjc.conf"

/* What came of opening the device as the libraries do. */
struct device {
	enum kobjc_barrier barrier;
	int open_error;
	/* Negative if the device did not say. */
	int abi_version;
	int ioctl_error;
	bool exists;
	struct stat node;
};

static struct device try_device(void)
{
	struct device device = { .abi_version = -1 };
	int fd = open(KOBJC_DEVICE, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		device.open_error = errno;
		device.barrier = kobjc_find_barrier(errno);
	} else {
		device.abi_version = ioctl(fd, KOBJC_IOC_ABI_VERSION);
		device.ioctl_error = device.abi_version < 0 ? errno : 0;
		close(fd);
	}
	device.exists = !stat(KOBJC_DEVICE, &device.node);
	return device;
}

/* A check has failed if it has a @remedy. */
PRINTF(4)
static void report(json_t *checks, const char *name, const char *remedy,
		   const char *format, ...)
{
	va_list arguments;
	json_t *finding;

	va_start(arguments, format);
	finding = json_vsprintf(format, arguments);
	va_end(arguments);
	json_object_set_new(checks, name,
			    json_pack("{so ss?}", "finding", finding, "remedy",
				      remedy));
}

static bool is_installed_for(const char *release)
{
	char *path = format_string("/lib/modules/%s/modules.dep", release);
	FILE *list = fopen(path, "re");
	bool found = false;
	char *line = NULL;
	size_t size = 0;

	while (list && !found && getline(&line, &size, list) > 0)
		found = strstr(line, "/kobjc.ko");
	if (list)
		fclose(list);
	free(line);
	free(path);
	return found;
}

static void check_module(json_t *checks, const struct device *device)
{
	enum kobjc_module_state state = kobjc_module_state();
	char *release, *remedy;
	struct utsname system;

	uname(&system);
	release = escape(system.release);
	remedy = format_string(
		"install kobjc-dkms and linux-headers-%s, then sudo modprobe kobjc; or use kobjc-run",
		release);
	if (state == KOBJC_MODULE_LOADED || device->abi_version >= 0)
		report(checks, "module", NULL, "loaded in Linux %s", release);
	else if (state == KOBJC_MODULE_UNKNOWN)
		report(checks, "module", NULL, "unknown, since /sys is hidden");
	else if (is_installed_for(system.release))
		report(checks, "module", "sudo modprobe kobjc",
		       "installed for Linux %s, but not loaded", release);
	else
		report(checks, "module", remedy, "not installed for Linux %s",
		       release);
	free(remedy);
	free(release);
}

static void check_versions(json_t *checks, const struct device *device)
{
	int version = device->abi_version;

	if (version < 0)
		report(checks, "versions", NULL,
		       "kobjc " KOBJC_VERSION " needs ABI version %d",
		       KOBJC_ABI_VERSION);
	else
		report(checks, "versions",
		       version == KOBJC_ABI_VERSION ? NULL :
						      KOBJC_RELOAD_MODULE,
		       "kobjc " KOBJC_VERSION
		       " needs ABI version %d, and the module has %d",
		       KOBJC_ABI_VERSION, version);
}

static bool is_foreign(const struct device *device)
{
	return device->ioctl_error == ENOTTY || device->ioctl_error == EINVAL;
}

static void check_device(json_t *checks, const struct device *device)
{
	enum kobjc_barrier barrier = device->barrier;
	bool is_cause = barrier == KOBJC_BARRIER_STALE_NODE ||
			barrier == KOBJC_BARRIER_ROOT_ONLY ||
			barrier == KOBJC_BARRIER_DESCRIPTORS ||
			barrier == KOBJC_BARRIER_MEMORY;

	if (barrier)
		report(checks, "device",
		       is_cause ? kobjc_remedy(barrier) : NULL,
		       "cannot open " KOBJC_DEVICE ": %s",
		       strerror(device->open_error));
	else if (is_foreign(device))
		report(checks, "device", KOBJC_REPLACE_NODE,
		       KOBJC_DEVICE " is not the module's device");
	else
		report(checks, "device", NULL, KOBJC_DEVICE " can be opened");
}

static bool is_listed_in(const struct group *group)
{
	const struct passwd *user = getpwuid(geteuid());

	for (char **member = group->gr_mem; user && *member; member++)
		if (!strcmp(*member, user->pw_name))
			return true;
	return false;
}

static void check_group(json_t *checks, const struct device *device)
{
	gid_t id = device->node.st_gid;
	const struct group *group = getgrgid(id);
	const char *remedy = NULL;
	char *name;

	if (!device->exists) {
		report(checks, "group", NULL, "unknown without the device");
		return;
	}
	if (device->barrier == KOBJC_BARRIER_GROUP)
		remedy =
			group && is_listed_in(group) ?
				"log in again: you joined it after this session began" :
				kobjc_remedy(device->barrier);
	name = group ? escape(group->gr_name) : format_string("%u", id);
	report(checks, "group", remedy, "the device's is %s, %s", name,
	       !geteuid() ? "which root does not need" :
	       getegid() == id || group_member(id) ?
			    "and this process is in it" :
			    "and this process is not in it");
	free(name);
}

static void check_sandbox(json_t *checks, const struct device *device)
{
	enum kobjc_barrier barrier = device->barrier;

	if (barrier == KOBJC_BARRIER_HIDDEN ||
	    barrier == KOBJC_BARRIER_NO_SYSFS)
		report(checks, "sandbox", kobjc_remedy(barrier),
		       "it has no " KOBJC_DEVICE);
	else if (barrier == KOBJC_BARRIER_FORBIDDEN)
		report(checks, "sandbox", kobjc_remedy(barrier),
		       "it forbids " KOBJC_DEVICE);
	else if (device->ioctl_error && !is_foreign(device))
		report(checks, "sandbox", KOBJC_ALLOW_IOCTL,
		       "it refuses ioctl(): %s", strerror(device->ioctl_error));
	else
		report(checks, "sandbox", NULL, "none is in the way");
}

static void check_switch(json_t *checks, const struct device *device,
			 const struct loaded_runtime *runtime)
{
	/* Where the device is the reason for GCC's, another check has the remedy. */
	bool works = runtime->is_kobjc ||
		     device->abi_version != KOBJC_ABI_VERSION;

	if (!runtime->is_through_switch && access(SWITCH_CONFIGURATION, F_OK))
		report(checks, "switch", NULL, "off");
	else if (works)
		report(checks, "switch", NULL, "on");
	else if (runtime->is_through_switch)
		report(checks, "switch",
		       "sudo kobjc-switch refresh; a sandbox must show /run/kobjc",
		       "on, but /run/kobjc does not lead its library to the device");
	else
		report(checks, "switch",
		       "take its directory out of LD_LIBRARY_PATH, or run sudo kobjc-switch on again",
		       "on, but the loader finds another libobjc.so.4 first");
}

static void print_text(const json_t *document)
{
	const char *library = text_at(document, "library"), *name;
	json_t *check;

	json_object_foreach(json_object_get(document, "checks"), name, check) {
		printf("%-10s%s\n", name, text_at(check, "finding"));
		if (text_at(check, "remedy"))
			printf("%-10sRemedy: %s\n", "",
			       text_at(check, "remedy"));
	}

	printf("\nPrograms that were built for kobjc %s here.\n",
	       flag_at(document, "usable") ? "can run" : "cannot run");
	if (library)
		printf("Programs for GCC's runtime get %s library, %s.\n",
		       strcmp(text_at(document, "runtime"), "kobjc") ?
			       "GCC's" :
			       "kobjc's",
		       library);
	else
		puts("Programs for GCC's runtime find no libobjc.so.4.");
}

static bool has_remedy(json_t *checks)
{
	const char *name;
	json_t *check;

	json_object_foreach(checks, name, check)
		if (text_at(check, "remedy"))
			return true;
	return false;
}

int run_doctor(const struct options *options)
{
	struct loaded_runtime runtime = ask_loader();
	const char *maker = runtime.is_kobjc ? "kobjc" : "gcc";
	struct device device = try_device();
	json_t *checks = json_object(), *document;
	bool failed;

	check_module(checks, &device);
	check_versions(checks, &device);
	check_device(checks, &device);
	check_group(checks, &device);
	check_sandbox(checks, &device);
	check_switch(checks, &device, &runtime);
	failed = has_remedy(checks);

	document = json_pack("{si sb ss? so so}", "version", DOCUMENT_VERSION,
			     "usable", device.abi_version == KOBJC_ABI_VERSION,
			     "runtime", runtime.path ? maker : NULL, "library",
			     text_value(runtime.path), "checks", checks);
	if (options->json)
		print_json(stdout, document);
	else
		print_text(document);
	json_decref(document);
	free(runtime.path);
	close_output(stdout, "standard output");
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
