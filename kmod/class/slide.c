// SPDX-License-Identifier: GPL-2.0-only
/*
 * A class's ivars move up when its superclass has grown since it was compiled.
 * The kernel works out the new offsets and the process stores them. Any number
 * of threads may be given the same stores, since they are absolute.
 */

#include "base/runtime.h"
#include "slide.h"

static size_t slides_size(u32 room)
{
	return sizeof(struct kobjc_slides) +
	       room * sizeof(struct kobjc_ivar_slide);
}

static void set_slides(struct kobjc_runtime *rt, struct kobjc_class *cls,
		       struct kobjc_slides *slides)
{
	cls->rw->slides = slides;
	rt->unslid++;
}

void kobjc_slides_free(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_slides *slides = cls->rw->slides;

	if (!slides)
		return;
	kobjc_free(rt, slides, slides_size(slides->room));
	cls->rw->slides = NULL;
	rt->unslid--;
}

int kobjc_slides_clone(struct kobjc_runtime *to, struct kobjc_class *copy,
		       const struct kobjc_slides *slides)
{
	struct kobjc_slides *new;

	if (!slides)
		return 0;

	new = kobjc_memdup(to, slides, slides_size(slides->room));
	if (IS_ERR(new))
		return PTR_ERR(new);
	set_slides(to, copy, new);
	return 0;
}

/* Adds an ivar's present offset to @slides, and raises @alignment to its own. */
static int read_ivar(struct kobjc_runtime *rt, struct kobjc_class *cls,
		     u32 index, struct kobjc_slides *slides, u32 *alignment)
{
	struct kobjc_ivar_slide *store = &slides->stores[slides->count];
	struct kobjc_ivar ivar;
	int err;

	err = kobjc_read(rt, &ivar, cls->ro.ivars, index, sizeof(ivar));
	if (err || !ivar.offset)
		return err;

	err = kobjc_read(rt, &store->value, ivar.offset, 0,
			 sizeof(store->value));
	if (err)
		return err;

	if (ivar.alignment_log2 == U32_MAX)
		ivar.alignment_log2 = ilog2(sizeof(u64));
	if (ivar.alignment_log2 > KOBJC_MAX_IVAR_ALIGNMENT_LOG2 ||
	    store->value > cls->ro.instance_size)
		return kobjc_refuse(rt, -EINVAL, cls->address);

	*alignment = max(*alignment, 1U << ivar.alignment_log2);
	store->address = ivar.offset;
	slides->count++;
	return 0;
}

/* Moves all ivars by at least @overlap, and keeps each one's alignment. */
static int slide(struct kobjc_runtime *rt, struct kobjc_class *cls, u32 overlap)
{
	u32 alignment = 1, delta, i;
	struct kobjc_slides *slides;
	int err = 0;

	slides = kobjc_alloc(rt, slides_size(cls->ro.ivar_count));
	if (IS_ERR(slides))
		return PTR_ERR(slides);
	slides->room = cls->ro.ivar_count;
	set_slides(rt, cls, slides);

	for (i = 0; i < slides->room && !err; i++)
		err = read_ivar(rt, cls, i, slides, &alignment);
	if (err)
		return err;

	delta = round_up(overlap, alignment);
	if (delta > KOBJC_MAX_INSTANCE_SIZE - cls->ro.instance_size)
		return KOBJC_EXCEEDED(rt, INSTANCE_SIZE);

	cls->rw->instance_start += delta;
	cls->rw->instance_size += delta;
	for (i = 0; i < slides->count; i++)
		slides->stores[i].value += delta;

	if (!slides->count)
		kobjc_slides_free(rt, cls);
	return 0;
}

/*
 * Settles the layout of a class whose superclass's is settled. What a failure
 * leaves behind goes with the rw record.
 */
int kobjc_lay_out(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	struct kobjc_class_rw *rw = cls->rw;
	u32 inherited = rw->super ? rw->super->rw->instance_size : 0;

	rw->instance_start = cls->ro.instance_start;
	rw->instance_size = cls->ro.instance_size;

	if (inherited <= rw->instance_start)
		return 0;
	return slide(rt, cls, inherited - rw->instance_start);
}

/* Gives -EAGAIN until the slides of a realized class's whole chain are made. */
int kobjc_slides_check(struct kobjc_runtime *rt, struct kobjc_class *cls)
{
	if (!rt->unslid)
		return 0;

	for (cls = kobjc_class_nonmeta(cls); cls; cls = cls->rw->super)
		if (cls->rw->slides)
			return kobjc_refuse(rt, -EAGAIN, cls->address);
	return 0;
}

int kobjc_slide(struct kobjc_runtime *rt, struct kobjc_slide *request)
{
	struct kobjc_class *cls = kobjc_class_find(rt, request->cls);
	struct kobjc_slides *slides;
	u32 room = request->count;

	if (!cls)
		return kobjc_refuse(rt, -ENOENT, request->cls);
	if (request->reserved || kobjc_class_is_meta(cls) ||
	    !kobjc_class_is_realized(cls))
		return kobjc_refuse(rt, -EINVAL, request->cls);

	if (request->header.flags & KOBJC_SLIDE_ACKNOWLEDGE) {
		kobjc_slides_free(rt, cls);
		return 0;
	}

	slides = cls->rw->slides;
	request->count = slides ? slides->count : 0;
	request->instance_start = cls->rw->instance_start;
	request->instance_size = cls->rw->instance_size;
	if (!slides || slides->count > room)
		return 0;

	return kobjc_write(rt, request->slides, 0, slides->stores,
			   slides->count * sizeof(slides->stores[0]));
}
