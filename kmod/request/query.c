// SPDX-License-Identifier: GPL-2.0-only
/* Requests that describe classes. */

#include "class/realize.h"
#include "handlers.h"

static struct kobjc_class *get_named(struct kobjc_runtime *rt, u64 address)
{
	char room[KOBJC_SHORT_NAME];
	const char *name = kobjc_peek_name(rt, address, room);
	struct kobjc_class *cls;

	if (IS_ERR(name))
		return ERR_CAST(name);
	cls = kobjc_class_find_named(rt, name);
	if (!cls)
		return ERR_PTR(-ENOENT);
	return kobjc_class_get(rt, cls->address, KOBJC_CAUSE_NAME, "");
}

int kobjc_get_class(struct kobjc_runtime *rt, struct kobjc_get_class *request)
{
	struct kobjc_class *cls;

	if (request->reserved)
		return -EINVAL;

	if (request->header.flags & KOBJC_GET_CLASS_BY_NAME)
		cls = get_named(rt, request->subject);
	else
		cls = kobjc_class_get(rt, request->subject, KOBJC_CAUSE_QUERY,
				      "");
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	kobjc_class_describe(cls, &request->info);
	request->version = cls->rw->ext ? cls->rw->ext->version : 0;
	return 0;
}

struct output {
	u64 items;
	u32 room;
	u32 count;
};

/* Counts an item that is not zero, and writes it if there is room. */
static int put(struct kobjc_runtime *rt, struct output *out, u64 item)
{
	if (!item || out->count++ >= out->room)
		return kobjc_yield();
	return kobjc_write(rt, out->items, out->count - 1, &item, sizeof(item));
}

static int list_classes(struct kobjc_runtime *rt, struct output *out,
			bool missing)
{
	struct kobjc_class *cls;

	list_for_each_entry(cls, &rt->classes, node) {
		int err;

		if (kobjc_yield())
			return -EINTR;
		if (cls->flags & KOBJC_CLASS_CONSTRUCTING ||
		    !!(cls->flags & KOBJC_CLASS_MISSING) != missing)
			continue;
		if (!missing) {
			err = kobjc_realize(rt, cls, KOBJC_CAUSE_CLASS_LIST,
					    "");
			if (err)
				return err;
		}
		err = put(rt, out, cls->address);
		if (err)
			return err;
	}
	return 0;
}

/* Within a list, methods come in the order that the process has them in. */
static int put_methods(struct kobjc_runtime *rt, struct output *out,
		       const struct kobjc_lists *lists)
{
	int err = 0;
	u32 i;

	for (i = 0; i < lists->method_count && !err; i++)
		err = put(rt, out,
			  lists->method_array +
				  i * sizeof(struct kobjc_method));
	return err;
}

static int list_members(struct kobjc_runtime *rt, struct output *out,
			const struct kobjc_list *request)
{
	struct kobjc_lists *lists = NULL;
	struct kobjc_class *cls;
	int err = 0;

	cls = kobjc_class_get(rt, request->cls, KOBJC_CAUSE_QUERY, "");
	if (IS_ERR(cls))
		return PTR_ERR(cls);

	while (!err && (lists = kobjc_class_next_lists(cls, lists))) {
		if (request->kind == KOBJC_LIST_METHODS)
			err = put_methods(rt, out, lists);
		else if (request->kind == KOBJC_LIST_PROTOCOLS)
			err = put(rt, out, lists->protocols);
		else
			err = put(rt, out, lists->properties);
	}
	return err;
}

int kobjc_list(struct kobjc_runtime *rt, struct kobjc_list *request)
{
	struct output out = { .items = request->items, .room = request->count };
	int err;

	switch (request->kind) {
	case KOBJC_LIST_CLASSES:
	case KOBJC_LIST_MISSING:
		if (request->cls)
			return -EINVAL;
		err = list_classes(rt, &out,
				   request->kind == KOBJC_LIST_MISSING);
		break;
	case KOBJC_LIST_METHODS:
	case KOBJC_LIST_PROTOCOLS:
	case KOBJC_LIST_PROPERTIES:
		err = list_members(rt, &out, request);
		break;
	default:
		return -EINVAL;
	}

	if (!err)
		request->count = out.count;
	return err;
}
