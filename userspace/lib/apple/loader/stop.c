// SPDX-License-Identifier: MIT
/* What a plug-in's destructor does. */

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#include "apple/object/metaclass.h"
#include "apple/reflect/class.h"
#include "apple/reflect/duplicate.h"
#include "apple/reflect/image-list.h"
#include "apple/send/send.h"
#include "core/base/options.h"
#include "core/base/report.h"
#include "core/base/vector.h"
#include "core/kernel/request.h"
#include "discover.h"
#include "pending.h"

static _Unwind_Reason_Code find_cause(struct _Unwind_Context *frame,
				      void *is_exit)
{
	Dl_info info;

	if (!dladdr((void *)_Unwind_GetRegionStart(frame), &info) ||
	    !info.dli_sname)
		return _URC_NO_REASON;
	*(bool *)is_exit = !strcmp(info.dli_sname, "exit");
	return *(bool *)is_exit || !strcmp(info.dli_sname, "dlclose") ?
		       _URC_END_OF_STACK :
		       _URC_NO_REASON;
}

/*
 * Only the stack tells exit() from dlclose(). An atexit() handler would not: one
 * that is registered before main() runs after the destructors, and another's may
 * call dlclose(). The names are compared because sanitizers replace the two.
 */
static bool is_called_by_exit(void)
{
	bool is_exit = false;

	_Unwind_Backtrace(find_cause, &is_exit);
	return is_exit;
}

/* The dynamic loader may have bound a class to another image's. */
static Class *copy_classes(const struct kobjc_image *image)
{
	const struct link_map *object = kobjc_object_at(image);
	Class *duplicates = kobjc_copy_duplicates();
	struct kobjc_vector result = {};

	for (Class *cls = duplicates; cls && *cls; cls++)
		if (kobjc_object_at(kobjc_own_metaclass(*cls)) == object)
			kobjc_vector_add(&result, *cls);
	free((void *)duplicates);
	for (Class *cls = image->classes.start; cls < image->classes.stop;
	     cls++)
		if (kobjc_object_at(*cls) == object)
			kobjc_vector_add(&result, *cls);
	return kobjc_vector_finish(&result, NULL);
}

/* The program's code runs here, and may make or dispose of duplicates. */
static bool release_associations(const struct kobjc_image *image)
{
	Class *classes = copy_classes(image);
	bool any = false;

	for (Class *cls = classes; cls && *cls; cls++)
		if (!any || kobjc_object_at(*cls))
			any |= kobjc_class_release_associations(*cls);
	free((void *)classes);
	return any;
}

/* This may wait for another thread's -retainWeakReference, so no lock is held. */
static void forget_classes(const struct kobjc_image *image)
{
	Class *classes;

	while (release_associations(image))
		continue;
	classes = copy_classes(image);
	for (Class *cls = classes; cls && *cls; cls++)
		kobjc_class_forget(*cls);
	free((void *)classes);
}

/* A duplicate keeps its memory, so that a message to an instance is reported. */
static void retire(Class cls)
{
	if (!(cls->ro->flags & KOBJC_RO_DUPLICATE)) {
		kobjc_class_retire(cls);
		return;
	}
	kobjc_unlist_duplicate(cls);
	__atomic_store_n(&cls->table, &_objc_empty_cache, __ATOMIC_RELEASE);
}

static void unmap(const struct kobjc_loaded_image *loaded)
{
	struct kobjc_unmap_image request = {
		.image = kobjc_address(loaded->image),
	};
	Class *classes = copy_classes(loaded->image);

	if (kobjc_options[KOBJC_PRINT_IMAGES])
		kobjc_report("IMAGES: unmapping %s", loaded->path);
	kobjc_request_or_die(UNMAP_IMAGE, &request, "unload an image");
	for (Class *cls = classes; cls && *cls; cls++)
		retire(*cls);
	free((void *)classes);
}

/* At exit the image stays in memory, and destructors and threads may use it. */
__attribute__((visibility("default"))) void
kobjc_image_stop(struct kobjc_image *image)
{
	struct kobjc_loaded_image *found;

	if (is_called_by_exit())
		return;
	kobjc_remove_pending_image(image);
	if (image->state == KOBJC_IMAGE_MAPPED)
		forget_classes(image);

	kobjc_lock_images();
	found = kobjc_image_at(image);
	if (found) {
		if (image->state == KOBJC_IMAGE_MAPPED)
			unmap(found);
		kobjc_remove_image(found);
	}
	image->state = KOBJC_IMAGE_UNMAPPED;
	kobjc_unlock_images();
}
