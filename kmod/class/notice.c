// SPDX-License-Identifier: GPL-2.0-only
/*
 * Warnings and diagnostics belong on the process's stderr, never in the kernel
 * log. They wait here, with copies of their names, until the process asks.
 */

#include <linux/sched.h>

#include "base/runtime.h"
#include "notice.h"

struct notice {
	struct list_head node;
	struct kobjc_notice reply;
};

/* A caller that cannot fail any more goes on without its notice. */
int kobjc_notice_add(struct kobjc_runtime *rt, enum kobjc_notice_kind kind,
		     const struct kobjc_class *cls, u64 other,
		     const char *detail)
{
	struct notice *notice = kobjc_alloc(rt, sizeof(*notice));

	if (IS_ERR(notice))
		return PTR_ERR(notice);

	notice->reply.kind = kind;
	notice->reply.class_flags = cls->flags;
	notice->reply.cls = cls->address;
	notice->reply.other = other;
	strscpy_pad(notice->reply.name, cls->name, KOBJC_NOTICE_TEXT_SIZE);
	strscpy_pad(notice->reply.detail, detail, KOBJC_NOTICE_TEXT_SIZE);
	list_add_tail(&notice->node, &rt->notices);
	rt->request->status |= KOBJC_STATUS_NOTICES;
	return 0;
}

static void drop(struct kobjc_runtime *rt, struct notice *notice)
{
	list_del(&notice->node);
	kobjc_free(rt, notice, sizeof(*notice));
}

/* @last is a notice's node, or the list's head to drop them all. */
void kobjc_notices_drop_after(struct kobjc_runtime *rt, struct list_head *last)
{
	while (!list_is_last(last, &rt->notices)) {
		drop(rt, list_last_entry(&rt->notices, struct notice, node));
		cond_resched();
	}
}

int kobjc_notice(struct kobjc_runtime *rt, struct kobjc_notice *request)
{
	struct notice *notice;

	notice = list_first_entry_or_null(&rt->notices, struct notice, node);
	if (!notice) {
		request->kind = KOBJC_NOTICE_NONE;
		return 0;
	}

	notice->reply.header = request->header;
	*request = notice->reply;
	drop(rt, notice);
	return 0;
}
