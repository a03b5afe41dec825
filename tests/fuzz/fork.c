// SPDX-License-Identifier: MIT
/*
 * CLONE and ADOPT. The side that gets no more requests is kept open, so that
 * the runtime stays shared, and it has to stay as it was at the fork.
 */
#include "fuzz.h"

/* The other side, as it was then. */
static struct view forked;

static void close_other_side(void)
{
	check_other_side();
	if (runtime.clone.fd >= 0)
		close(runtime.clone.fd);
	if (runtime.parent >= 0)
		close(runtime.parent);
	runtime.clone.fd = -1;
	runtime.parent = -1;
}

static void check_twins(const struct view *one, const struct view *other,
			bool initialize_too)
{
	check_view(other);
	check_same(one, other, initialize_too);
	check_same(other, one, initialize_too);
}

/* Such a call ends when its thread does. */
static bool is_initializing(const struct view *view)
{
	for (unsigned int i = 0; i < view->class_count; i++)
		if (view->classes[i]->initialize == KOBJC_INITIALIZE_RUNNING)
			return true;
	return false;
}

void check_other_side(void)
{
	int fd = runtime.clone.fd >= 0 ? runtime.clone.fd : runtime.parent;
	static struct view now;

	if (fd < 0)
		return;
	take_view(&now, fd, true);
	check_twins(&forked, &now, !is_initializing(&forked));
}

/* A runtime that has notices is copied at once, so mostly it takes them. */
void build_clone(struct call *call)
{
	struct kobjc_notice notice = {
		.header.size = sizeof(notice),
		.header.cookie = runtime.own.cookie,
	};

	if (one_in(4))
		return;
	do
		MUST(ioctl(runtime.own.fd, KOBJC_IOC_NOTICE, &notice));
	while (notice.kind != KOBJC_NOTICE_NONE);
}

void finish_clone(const struct call *call)
{
	static struct view original;

	if (call->error)
		return;
	close_other_side();
	runtime.clone.fd = call->result;
	runtime.clone.cookie = call->reply.clone.cookie;

	take_view(&original, runtime.own.fd, true);
	take_view(&forked, runtime.clone.fd, true);
	check_twins(&original, &forked, false);
}

void build_adopt(struct call *call)
{
	if (runtime.clone.fd < 0) {
		must_give(call, EPERM);
		return;
	}
	check_other_side();
	call->fd = runtime.clone.fd;
	call->request.header.cookie = runtime.clone.cookie;
}

void finish_adopt(const struct call *call)
{
	if (!call->error) {
		switch_to_clone();
		take_view(&forked, runtime.parent, true);
		runtime.loading[call->actor] = true;
	} else if (runtime.clone.fd >= 0 && call->error == EFAULT) {
		/* It may have been adopted, and only the reply lost. */
		close_other_side();
	}
}
