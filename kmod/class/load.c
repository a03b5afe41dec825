// SPDX-License-Identifier: GPL-2.0-only
/*
 * +load.
 *
 * Mapping an image finds its +load methods. They stay with the image until its
 * constructor moves them to its thread's loader, which hands them out one at a
 * time. Each thread has a loader of its own: a constructor may hold the dynamic
 * linker's lock, and so must never wait for another thread's +load.
 */

#include <linux/log2.h>
#include <linux/pid.h>
#include <linux/sched.h>

#include "base/runtime.h"
#include "category.h"
#include "image.h"
#include "load.h"
#include "slide.h"
#include "trace.h"

/**
 * struct kobjc_loader - A thread that is running +load methods
 * @node: In the runtime's loaders.
 * @thread: The thread.
 * @classes: Calls of classes, superclasses first.
 * @categories: Calls of categories, which wait for @classes to be empty.
 * @batch: Calls taken from @categories together. They end before any other.
 * @cls: The receiver of the call that is running, or zero.
 * @category: Its category, or zero.
 */
struct kobjc_loader {
	struct list_head node;
	struct pid *thread;
	struct list_head classes;
	struct list_head categories;
	struct list_head batch;
	u64 cls;
	u64 category;
};

static struct kobjc_load_call **owner_of(struct kobjc_load_call *call)
{
	return call->category ? &call->category->load : &call->cls->load;
}

static int add_call(struct kobjc_runtime *rt, struct list_head *calls,
		    const struct kobjc_load_call *model)
{
	struct kobjc_load_call *call = kobjc_memdup(rt, model, sizeof(*call));

	if (IS_ERR(call))
		return PTR_ERR(call);
	list_add_tail(&call->node, calls);
	*owner_of(call) = call;
	return 0;
}

/* +load is not inherited, and no category hides it: @lists alone count. */
static int add_if_present(struct kobjc_runtime *rt, struct list_head *calls,
			  const struct kobjc_lists *lists,
			  struct kobjc_load_call *model)
{
	struct kobjc_method_ref method;

	method = kobjc_lists_search(lists, rt->selectors.load);
	if (!method.entry)
		return 0;
	model->imp = method.entry->imp;
	return add_call(rt, calls, model);
}

/* The class's methods have been read. Two images may list the same class. */
int kobjc_load_add_class(struct kobjc_runtime *rt, struct kobjc_image *image,
			 struct kobjc_class *cls)
{
	struct kobjc_load_call model = { .cls = cls };

	if (cls->load || cls->loaded)
		return 0;
	return add_if_present(rt, &image->class_loads, &cls->peer->ro.lists,
			      &model);
}

/* The category has class methods, and they have been read. */
int kobjc_load_add_category(struct kobjc_runtime *rt,
			    struct kobjc_category *category)
{
	struct kobjc_extension *half = &category->halves[KOBJC_META_HALF];
	struct kobjc_load_call model = {
		.cls = half->cls->peer,
		.category = category,
	};

	return add_if_present(rt, &category->image->category_loads,
			      &half->lists, &model);
}

/* @call is the load field of a class or a category. */
void kobjc_load_cancel(struct kobjc_runtime *rt, struct kobjc_load_call **call)
{
	if (!*call)
		return;
	list_del(&(*call)->node);
	kobjc_free(rt, *call, sizeof(**call));
	*call = NULL;
}

void kobjc_load_cancel_all(struct kobjc_runtime *rt, struct list_head *calls)
{
	struct kobjc_load_call *call, *next;

	list_for_each_entry_safe(call, next, calls, node) {
		kobjc_load_cancel(rt, owner_of(call));
		cond_resched();
	}
}

static struct kobjc_loader *add_loader(struct kobjc_runtime *rt)
{
	struct kobjc_loader *loader = kobjc_alloc(rt, sizeof(*loader));

	if (IS_ERR(loader))
		return loader;
	loader->thread = get_pid(task_pid(current));
	INIT_LIST_HEAD(&loader->classes);
	INIT_LIST_HEAD(&loader->categories);
	INIT_LIST_HEAD(&loader->batch);
	list_add(&loader->node, &rt->loaders);
	return loader;
}

static void remove_loader(struct kobjc_runtime *rt, struct kobjc_loader *loader)
{
	kobjc_load_cancel_all(rt, &loader->classes);
	kobjc_load_cancel_all(rt, &loader->categories);
	kobjc_load_cancel_all(rt, &loader->batch);
	list_del(&loader->node);
	put_pid(loader->thread);
	kobjc_free(rt, loader, sizeof(*loader));
}

static struct kobjc_loader *find_loader(struct kobjc_runtime *rt)
{
	struct kobjc_loader *loader;

	list_for_each_entry(loader, &rt->loaders, node) {
		if (loader->thread == task_pid(current))
			return loader;
		cond_resched();
	}
	return NULL;
}

/* A thread that dies in a +load takes the rest of its calls with it. */
static void remove_dead_loaders(struct kobjc_runtime *rt)
{
	struct kobjc_loader *loader, *next;

	list_for_each_entry_safe(loader, next, &rt->loaders, node) {
		if (!kobjc_thread_is_alive(loader->thread))
			remove_loader(rt, loader);
		cond_resched();
	}
}

/* Queues @cls's call behind its ancestors', taken from wherever they wait. */
static void queue_class(struct kobjc_loader *loader, struct kobjc_class *cls)
{
	struct list_head *before = &loader->classes;

	for (; cls; cls = cls->rw->super) {
		struct kobjc_load_call *call = cls->load;

		if (!call || call->loader == loader)
			continue;
		call->loader = loader;
		list_move_tail(&call->node, before);
		before = &call->node;
	}
}

static int queue_image(struct kobjc_loader *loader, struct kobjc_image *image)
{
	struct kobjc_load_call *call;

	while ((call = list_first_entry_or_null(&image->class_loads,
						typeof(*call), node))) {
		if (kobjc_yield())
			return -EINTR;
		queue_class(loader, call->cls);
	}
	list_splice_tail_init(&image->category_loads, &loader->categories);
	return 0;
}

static struct kobjc_load_call *next_call(struct kobjc_loader *loader)
{
	struct list_head *calls = &loader->batch;

	if (list_empty(calls)) {
		if (list_empty(&loader->classes))
			list_splice_init(&loader->categories, calls);
		else
			calls = &loader->classes;
	}
	return list_first_entry_or_null(calls, struct kobjc_load_call, node);
}

static int hand_out(struct kobjc_runtime *rt, struct kobjc_load_call *call,
		    struct kobjc_load *request)
{
	int err = kobjc_slides_check(rt, call->cls);

	if (err)
		return err;

	request->imp = call->imp;
	request->cls = call->cls->address;
	request->category = call->category ? call->category->address : 0;
	request->selector = kobjc_selector_address(rt, rt->selectors.load);
	if (!call->category)
		call->cls->loaded = true;
	trace_kobjc_load_begin(call->cls, request->category,
			       call->category ? call->category->name : "");
	kobjc_load_cancel(rt, owner_of(call));
	return 0;
}

static int hand_out_next(struct kobjc_runtime *rt, struct kobjc_loader *loader,
			 struct kobjc_load *request)
{
	struct kobjc_load_call *call = next_call(loader);
	int err;

	if (!call) {
		remove_loader(rt, loader);
		return 0;
	}

	err = hand_out(rt, call, request);
	if (err)
		return err;
	loader->cls = request->cls;
	loader->category = request->category;
	return 0;
}

/* A category that has a call has realized its class, and so is attached. */
static struct kobjc_load_call *next_call_of(struct kobjc_class *cls)
{
	struct kobjc_class_rw *rw = cls->peer->rw;
	struct kobjc_extension *extension;

	if (cls->load || kobjc_class_is_meta(cls) || !rw || !rw->ext)
		return cls->load;

	list_for_each_entry_reverse(extension, &rw->ext->extensions, node) {
		if (extension->category && extension->category->load)
			return extension->category->load;
		cond_resched();
	}
	return NULL;
}

static int load_chosen(struct kobjc_runtime *rt, struct kobjc_load *request)
{
	struct kobjc_load_call *call;
	struct kobjc_class *cls;

	if (request->image || !is_power_of_2(request->header.flags))
		return -EINVAL;
	/* The class may be gone by now, and only the tracepoint cares. */
	if (request->header.flags & KOBJC_LOAD_END) {
		trace_kobjc_load_end(request->cls, request->category);
		return 0;
	}

	cls = kobjc_class_find(rt, request->cls);
	if (!cls)
		return kobjc_refuse(rt, -ENOENT, request->cls);
	call = next_call_of(cls);
	return call ? hand_out(rt, call, request) : 0;
}

int kobjc_load(struct kobjc_runtime *rt, struct kobjc_load *request)
{
	struct kobjc_loader *loader = find_loader(rt);
	struct kobjc_image *image;
	int err;

	request->imp = 0;
	if (request->header.flags)
		return load_chosen(rt, request);

	if (!request->image) {
		if (!loader)
			return -ESRCH;
		if (loader->cls)
			trace_kobjc_load_end(loader->cls, loader->category);
		loader->cls = 0;
		return hand_out_next(rt, loader, request);
	}

	image = kobjc_image_find(rt, request->image);
	if (!image)
		return kobjc_refuse(rt, -ENOENT, request->image);
	if (!loader) {
		remove_dead_loaders(rt);
		loader = add_loader(rt);
		if (IS_ERR(loader))
			return PTR_ERR(loader);
	}

	err = queue_image(loader, image);
	if (err)
		return err;
	request->image = 0;
	/* From inside a +load, the calls are left to the outermost caller. */
	return loader->cls ? 0 : hand_out_next(rt, loader, request);
}

static int clone_calls(struct kobjc_runtime *to, struct list_head *copies,
		       struct kobjc_loader *loader, struct list_head *calls)
{
	struct kobjc_load_call *call;

	list_for_each_entry(call, calls, node) {
		struct kobjc_load_call model = {
			.loader = loader,
			.imp = call->imp,
			.cls = kobjc_class_find(to, call->cls->address),
			.category = kobjc_copy_of(to, call->category),
		};
		int err;

		if (kobjc_yield())
			return -EINTR;
		err = add_call(to, copies, &model);
		if (err)
			return err;
	}
	return 0;
}

/* Other threads' calls are left behind with those threads. */
int kobjc_loads_clone(struct kobjc_runtime *to, struct kobjc_runtime *from)
{
	struct kobjc_loader *loader = find_loader(from), *copy;
	struct kobjc_image *image;
	int err;

	list_for_each_entry(image, &from->images, node) {
		err = clone_calls(to, &kobjc_copy_of(to, image)->class_loads,
				  NULL, &image->class_loads);
		if (err)
			return err;
		err = clone_calls(to, &kobjc_copy_of(to, image)->category_loads,
				  NULL, &image->category_loads);
		if (err)
			return err;
	}
	if (!loader)
		return 0;

	copy = add_loader(to);
	if (IS_ERR(copy))
		return PTR_ERR(copy);
	copy->cls = loader->cls;
	copy->category = loader->category;

	err = clone_calls(to, &copy->classes, copy, &loader->classes);
	if (err)
		return err;
	err = clone_calls(to, &copy->batch, NULL, &loader->batch);
	if (err)
		return err;
	return clone_calls(to, &copy->categories, NULL, &loader->categories);
}

void kobjc_loaders_adopt(struct kobjc_runtime *rt)
{
	struct kobjc_loader *loader;

	list_for_each_entry(loader, &rt->loaders, node) {
		put_pid(loader->thread);
		loader->thread = get_pid(task_pid(current));
	}
}

void kobjc_loaders_destroy(struct kobjc_runtime *rt)
{
	struct kobjc_loader *loader, *next;

	list_for_each_entry_safe(loader, next, &rt->loaders, node) {
		remove_loader(rt, loader);
		cond_resched();
	}
}
