// SPDX-License-Identifier: MIT
/*
 * kobjc-inline.so, which any clang can load. LLVM would crash in a plugin of
 * another release, so this passes it on to the one that was built for its own.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its size depends on the release, but it is always returned in memory. */
struct plugin_info {
	void *words[4];
};

typedef struct plugin_info get_info_fn(void);

/* Zero before LLVM 16. */
static unsigned int llvm_release(void)
{
	void (*get_version)(unsigned int *major, void *minor, void *patch) =
		dlsym(RTLD_DEFAULT, "LLVMGetVersion");
	unsigned int major = 0;

	if (get_version)
		get_version(&major, NULL, NULL);
	return major;
}

static get_info_fn *load_plugin(void)
{
	char path[PATH_MAX];
	Dl_info self;
	void *plugin;

	dladdr(load_plugin, &self);
	snprintf(path, sizeof(path), "%.*s-%u.so",
		 (int)(strlen(self.dli_fname) - strlen(".so")), self.dli_fname,
		 llvm_release());
	plugin = dlopen(path, RTLD_LAZY);
	if (plugin)
		return dlsym(plugin, "llvmGetPassPluginInfo");

	fprintf(stderr,
		"error: kobjc-inline was not built for this clang: use %s, or the package kobjc (%s)\n",
		KOBJC_CLANG, dlerror());
	exit(1);
}

/* A tail call, so that the plugin writes to the caller's own structure. */
struct plugin_info llvmGetPassPluginInfo(void)
{
	__attribute__((musttail)) return load_plugin()();
}
