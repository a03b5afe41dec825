// SPDX-License-Identifier: MIT
/* Bundles from dlopen(): their +load, the callback, and what they override. */

#include <dlfcn.h>

#include "bundles/host.h"

@implementation Host

ANNOUNCE_LOAD("Host")

- (const char *)greeting
{
	return "from the program";
}

@end

EMPTY_CLASS(Guest, Host);

static void note_loaded(Class cls, struct objc_category *category)
{
	/* A category begins with its name. */
	printf("callback %s(%s)\n", class_getName(cls),
	       category ? *(const char **)category : "");
}

static void show_answers(id guest)
{
	show_text([guest greeting]);
	show_text([guest name]);
	show(class_respondsToSelector(CLASS(Guest), sel_getUid("novelty")));
	show(class_respondsToSelector(META(Guest), sel_getUid("novelty")));
	show(class_conformsToProtocol(CLASS(Host), objc_getProtocol("Shared")));
}

/* An argument names one more bundle to open. */
int main(int argc, char **argv)
{
	id guest = [Guest new];
	void *bundle;

	_objc_load_callback = note_loaded;
	show_answers(guest);
	bundle = dlopen("libouter.so", RTLD_NOW);
	if (!bundle) {
		puts(dlerror());
		return 1;
	}
	show_answers(guest);
	show(!dlopen(argc > 1 ? argv[1] : "libinner.so", RTLD_NOW));
	show_answers(guest);
	show_text([[CLASS(Guest) new] greeting]);
	show_text([[CLASS(Early) new] name]);
	show_text([[CLASS(Inner) new] name]);
	show(class_conformsToProtocol(CLASS(Plugin),
				      objc_getProtocol("Shared")));
	show(dlopen("libouter.so", RTLD_NOW) == bundle);
}
