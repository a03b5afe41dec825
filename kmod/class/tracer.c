// SPDX-License-Identifier: GPL-2.0-only
/* Which messages a tracer has chosen, and its records of them. */

#include <linux/glob.h>
#include <linux/pid.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>

#include "base/reader.h"
#include "image.h"
#include "table.h"
#include "tracer.h"

/* @image and @super are those of a class, or NULL. */
static bool matches(const struct kobjc_patterns *patterns, const char *name,
		    const struct kobjc_image *image,
		    const struct kobjc_class *super)
{
	const char *line, *end = patterns->lines + patterns->size;
	bool only_excludes = true, chosen = false;

	for (line = patterns->lines; line < end; line += strlen(line) + 1) {
		bool excludes = *line == '!';
		const char *pattern = line + excludes;
		bool hit = *pattern != '/' ?
				   glob_match(pattern, name) :
				   image && glob_match(pattern + 1,
						       kbasename(image->path));

		if (hit && excludes)
			return false;
		chosen |= hit;
		only_excludes &= excludes;
	}
	return chosen || (super ? super->traced : only_excludes);
}

static bool wants(struct kobjc_runtime *rt, const struct kobjc_tracer *tracer,
		  const struct kobjc_class *cls, u32 sel)
{
	return tracer && READ_ONCE(cls->traced) &&
	       matches(&tracer->selectors, kobjc_selector_name(rt, sel), NULL,
		       NULL);
}

bool kobjc_tracer_wants(struct kobjc_runtime *rt, const struct kobjc_class *cls,
			u64 key)
{
	bool wanted;

	if (key & KOBJC_KEY_TAGS)
		return false;
	rcu_read_lock();
	wanted = wants(rt, rcu_dereference(rt->tracer), cls,
		       kobjc_key_selector(rt, key));
	rcu_read_unlock();
	return wanted;
}

/* The superclass has had its turn. */
static void choose(const struct kobjc_tracer *tracer, struct kobjc_class *cls)
{
	WRITE_ONCE(cls->traced, matches(&tracer->classes, cls->name, cls->image,
					cls->rw->super));
}

/* @top has been realized or moved. None of its subtree's tables has an answer. */
void kobjc_tracer_choose(struct kobjc_runtime *rt, struct kobjc_class *top)
{
	struct kobjc_class *cls;

	for (cls = top; cls && rcu_access_pointer(rt->tracer);
	     cls = kobjc_subtree_next(top, cls)) {
		const struct kobjc_tracer *tracer;

		rcu_read_lock();
		tracer = rcu_dereference(rt->tracer);
		if (tracer)
			choose(tracer, cls);
		rcu_read_unlock();
		cond_resched();
	}
}

static int choose_all(struct kobjc_runtime *rt,
		      const struct kobjc_tracer *tracer)
{
	struct kobjc_class *pair, *top, *cls;

	list_for_each_entry(pair, &rt->classes, node) {
		/* An orphan's metaclass has no superclass either. */
		for (top = pair; top && top->rw; top = kobjc_next_half(top))
			for (cls = top->rw->super ? NULL : top; cls;
			     cls = kobjc_subtree_next(top, cls)) {
				int err = kobjc_yield();

				if (err)
					return err;
				choose(tracer, cls);
			}
		cond_resched();
	}
	return 0;
}

/* Blocks readers. The caller marks the chosen buckets before it unlocks. */
int kobjc_tracer_start(struct kobjc_runtime *rt, struct kobjc_tracer *tracer)
{
	int err;

	lockdep_assert(!rt->frozen);

	if (rcu_access_pointer(rt->tracer))
		return -EBUSY;

	kobjc_block_readers(rt);
	err = choose_all(rt, tracer);
	if (err)
		return err;
	tracer->rt = rt;
	rcu_assign_pointer(rt->tracer, tracer);
	return 0;
}

void kobjc_tracer_stop(struct kobjc_tracer *tracer)
{
	spin_lock(&tracer->lock);
	if (tracer->rt)
		RCU_INIT_POINTER(tracer->rt->tracer, NULL);
	tracer->rt = NULL;
	spin_unlock(&tracer->lock);
	wake_up_interruptible(&tracer->readers);
}

/* The runtime is going, usually because its process is, which is then current. */
void kobjc_tracer_dismiss(struct kobjc_runtime *rt)
{
	struct kobjc_tracer *tracer;

	rcu_read_lock();
	tracer = rcu_dereference(rt->tracer);
	if (tracer) {
		spin_lock(&tracer->lock);
		if (current->flags & PF_EXITING)
			tracer->signal = current->signal->group_exit_code &
					 0x7f;
		spin_unlock(&tracer->lock);
		kobjc_tracer_stop(tracer);
	}
	rcu_read_unlock();
}

/* A loss or a death, if *@number is not zero. The caller has seen that there is room. */
static void put_number(struct kobjc_tracer *tracer, u16 kind, u64 *number)
{
	struct kobjc_loss_record loss = {
		.record = { ALIGN(sizeof(loss) + 1, sizeof(u64)), kind,
			    sizeof(loss) },
		.count = *number,
	};
	const u64 text = 0;

	BUILD_BUG_ON(sizeof(loss) != sizeof(struct kobjc_death_record));
	if (!*number)
		return;
	kfifo_in(&tracer->records, &loss, sizeof(loss));
	kfifo_in(&tracer->records, &text, sizeof(text));
	*number = 0;
}

static void put_message(struct kobjc_tracer *tracer, const char *class_name,
			const char *selector_name, u32 flags)
{
	const size_t loss_size = sizeof(struct kobjc_loss_record) + sizeof(u64);
	size_t class_size = strlen(class_name) + 1;
	size_t selector_size = strlen(selector_name) + 1;
	struct kobjc_message_record message = {
		.record.kind = KOBJC_RECORD_MESSAGE,
		.record.text = sizeof(message),
		.thread = task_pid_nr_ns(current, tracer->pid_ns),
		.flags = flags,
		.time = ktime_get_ns(),
	};
	size_t size = sizeof(message) + class_size + selector_size;
	const u64 padding = 0;

	message.record.size = ALIGN(size, sizeof(u64));
	if (kfifo_avail(&tracer->records) < loss_size + message.record.size) {
		tracer->lost++;
		return;
	}

	if (kfifo_is_empty(&tracer->records))
		wake_up_interruptible(&tracer->readers);
	put_number(tracer, KOBJC_RECORD_LOSS, &tracer->lost);
	kfifo_in(&tracer->records, &message, sizeof(message));
	kfifo_in(&tracer->records, class_name, class_size);
	kfifo_in(&tracer->records, selector_name, selector_size);
	kfifo_in(&tracer->records, &padding, message.record.size - size);
}

/* This thread sends @sel to @cls. Never sleeps, and never waits for the tracer. */
void kobjc_tracer_record(struct kobjc_runtime *rt,
			 const struct kobjc_class *cls, u32 sel, bool found)
{
	u32 flags = (kobjc_class_is_meta(cls) ? KOBJC_MESSAGE_META : 0) |
		    (found ? 0 : KOBJC_MESSAGE_NO_METHOD);
	struct kobjc_tracer *tracer;

	rcu_read_lock();
	tracer = rcu_dereference(rt->tracer);
	if (wants(rt, tracer, cls, sel)) {
		spin_lock(&tracer->lock);
		if (tracer->rt)
			put_message(tracer, cls->name,
				    kobjc_selector_name(rt, sel), flags);
		spin_unlock(&tracer->lock);
	}
	rcu_read_unlock();
}

/* Moves up to @size bytes of records to @to, and returns how many that was. */
unsigned int kobjc_tracer_take(struct kobjc_tracer *tracer, void *to,
			       unsigned int size)
{
	spin_lock(&tracer->lock);
	/* No message may ever come to bring the count. */
	if (kfifo_is_empty(&tracer->records)) {
		put_number(tracer, KOBJC_RECORD_LOSS, &tracer->lost);
		put_number(tracer, KOBJC_RECORD_DEATH, &tracer->signal);
	}
	size = kfifo_out(&tracer->records, to, size);
	spin_unlock(&tracer->lock);
	return size;
}

__poll_t kobjc_tracer_poll(struct kobjc_tracer *tracer)
{
	__poll_t events = 0;

	spin_lock(&tracer->lock);
	if (!kfifo_is_empty(&tracer->records) || tracer->lost || tracer->signal)
		events |= EPOLLIN | EPOLLRDNORM;
	if (!tracer->rt)
		events |= EPOLLHUP;
	spin_unlock(&tracer->lock);
	return events;
}
