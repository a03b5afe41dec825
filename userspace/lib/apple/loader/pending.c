// SPDX-License-Identifier: MIT
/*
 * The runtime starts with the library's image and those loaded together with it.
 * While it cannot start, as for want of the module, later images join those.
 */

#include <stdlib.h>
#include <string.h>

#include "core/base/report.h"
#include "core/kernel/device.h"
#include "core/kernel/startup.h"
#include "map.h"
#include "pending.h"

/* Under the lock of starting the runtime. Dependencies come first. */
static struct kobjc_loaded_image *pending;
static size_t pending_count;

bool kobjc_add_pending_images(const struct kobjc_loaded_image *images,
			      size_t count)
{
	bool waits;

	kobjc_startup_lock();
	waits = !kobjc_device_is_open();
	if (waits) {
		pending = kobjc_must(reallocarray(
			pending, pending_count + count, sizeof(*pending)));
		memcpy(pending + pending_count, images,
		       count * sizeof(*images));
		pending_count += count;
	}
	kobjc_startup_unlock();
	return waits;
}

void kobjc_remove_pending_image(const struct kobjc_image *image)
{
	size_t kept = 0;

	kobjc_startup_lock();
	for (size_t i = 0; i < pending_count; i++)
		if (pending[i].image != image)
			pending[kept++] = pending[i];
	pending_count = kept;
	kobjc_startup_unlock();
}

void kobjc_map_pending_images(void)
{
	kobjc_map_images(pending, pending_count);
	free(pending);
	pending = NULL;
	pending_count = 0;
}
