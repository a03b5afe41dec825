// SPDX-License-Identifier: MIT
/* Copying a list out of the kernel. */

#include <stdlib.h>
#include <sys/mman.h>

#include "core/base/report.h"
#include "list.h"
#include "request.h"

/* Most lists fit, and so cost one request. */
#define FIRST_LIST_ROOM 64

void **kobjc_copy_list(enum kobjc_list_kind kind, const void *cls,
		       unsigned int *count)
{
	struct kobjc_list request = {
		.cls = kobjc_address(cls),
		.kind = kind,
		.count = FIRST_LIST_ROOM,
	};
	void **items = NULL;
	uint32_t room = 0;

	if (!cls && kind >= KOBJC_LIST_METHODS)
		request.count = 0;
	while (request.count > room) {
		room = request.count;
		items = (void **)kobjc_must(reallocarray(
			(void *)items, (size_t)room + 1, sizeof(*items)));
		request.items = kobjc_address((void *)items);
		kobjc_request_or_die(LIST, &request, "copy a list");
	}

	if (count)
		*count = request.count;
	if (!request.count) {
		free((void *)items);
		return NULL;
	}
	items[request.count] = NULL;
	return items;
}

void kobjc_open_list(struct kobjc_list_view *view, enum kobjc_list_kind kind,
		     const void *cls)
{
	struct kobjc_list request = { .cls = kobjc_address(cls), .kind = kind };

	view->items = view->first_items;
	view->room = sizeof(view->first_items) / sizeof(void *);
	for (;;) {
		void *memory;

		request.items = kobjc_address((void *)view->items);
		request.count = view->room;
		kobjc_request_or_die(LIST, &request, "copy a list");
		view->count = request.count;
		if (view->count <= view->room)
			return;

		kobjc_close_list(view);
		view->room = view->count;
		memory = mmap(NULL, view->room * sizeof(void *),
			      PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		view->items = (void **)kobjc_must(
			memory == MAP_FAILED ? NULL : memory);
	}
}

void kobjc_close_list(struct kobjc_list_view *view)
{
	if (view->items != view->first_items)
		munmap((void *)view->items, view->room * sizeof(void *));
}
