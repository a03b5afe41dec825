// SPDX-License-Identifier: GPL-2.0-only
/*
 * Inspection.
 *
 * The caller may be any process, so nothing here changes a record or uses the
 * process operations. Nor does anything allocate under the runtime's lock,
 * where the caller's cgroup could keep the owner waiting: the lock is held for
 * one pass over the records, into a buffer that is already there.
 */

#include <linux/mm.h>
#include <linux/pid.h>
#include <linux/slab.h>

#include "class/cache.h"
#include "class/category.h"
#include "class/image.h"
#include "class/initialize.h"
#include "class/waiter.h"
#include "handle.h"
#include "inspect.h"

/**
 * struct report - The records of one pass
 * @rt: What they describe.
 * @request: Gets the details of an error, which a frozen runtime cannot take.
 * @buffer: Zeroed before the pass. It is of no use if @size ends above @room.
 * @room: Its size.
 * @size: Of all records so far, whether they fitted or not.
 */
struct report {
	struct kobjc_runtime *rt;
	struct kobjc_header *request;
	void *buffer;
	size_t room;
	size_t size;
};

/* Never sleeps. No record has padding, so all of @record is initialized. */
static int append(struct report *report, enum kobjc_record_kind kind,
		  void *record, size_t fixed, const char *text)
{
	size_t length = strlen(text), start = report->size;
	struct kobjc_record *head = record;

	head->size = ALIGN(fixed + length + 1, sizeof(u64));
	head->kind = kind;
	head->text = fixed;

	report->size += head->size;
	if (report->size > KOBJC_MAX_RECORDS) {
		report->request->limit = KOBJC_LIMIT_RECORDS;
		report->request->culprit = KOBJC_MAX_RECORDS;
		return -E2BIG;
	}
	if (report->size <= report->room) {
		memcpy(report->buffer + start, record, fixed);
		memcpy(report->buffer + start + fixed, text, length);
	}
	return 0;
}

static int add(struct report *report, enum kobjc_record_kind kind, void *record,
	       size_t fixed, const char *text)
{
	return kobjc_yield() ?: append(report, kind, record, fixed, text);
}

static int add_category(struct report *report, struct kobjc_category *category)
{
	struct kobjc_class *cls = category->halves[0].cls;
	struct kobjc_category_record record = {
		.category = category->address,
		.image = category->image->address,
	};

	if (!cls)
		cls = category->halves[KOBJC_META_HALF].cls;
	if (cls)
		record.cls = kobjc_class_nonmeta(cls)->address;
	return add(report, KOBJC_RECORD_CATEGORY, &record, sizeof(record),
		   category->name);
}

static int add_image(struct report *report, struct kobjc_image *image)
{
	struct kobjc_image_record record = { .image = image->address };
	struct kobjc_category *category;
	int err;

	err = add(report, KOBJC_RECORD_IMAGE, &record, sizeof(record),
		  image->path);
	if (err)
		return err;

	list_for_each_entry(category, &image->categories, node) {
		err = add_category(report, category);
		if (err)
			return err;
	}
	return 0;
}

static size_t methods_bytes(const struct kobjc_lists *lists)
{
	return lists->methods ? kobjc_methods_size(lists->methods->count) : 0;
}

static size_t ext_bytes(const struct kobjc_class_rw_ext *ext)
{
	size_t bytes = sizeof(*ext);
	struct kobjc_extension *extension;

	list_for_each_entry(extension, &ext->extensions, node) {
		bytes += sizeof(*extension) + methods_bytes(&extension->lists);
		cond_resched();
	}
	return bytes;
}

static void describe_initialize(const struct kobjc_class *meta,
				struct kobjc_class_record *record)
{
	static const u8 reported[] = {
		[KOBJC_INIT_UNSTARTED] = KOBJC_INITIALIZE_UNSTARTED,
		[KOBJC_INIT_RUNNING] = KOBJC_INITIALIZE_RUNNING,
		[KOBJC_INIT_RETURNED] = KOBJC_INITIALIZE_OVER,
		[KOBJC_INIT_DONE] = KOBJC_INITIALIZE_OVER,
		[KOBJC_INIT_STRANDED] = KOBJC_INITIALIZE_STRANDED,
	};

	record->initialize = reported[kobjc_initialize_peek(meta)];
	if (record->initialize == KOBJC_INITIALIZE_RUNNING)
		record->thread = pid_vnr(meta->rw->initializer);
}

static int add_class(struct report *report, struct kobjc_class *cls)
{
	struct kobjc_cache *cache = kobjc_cache_of(report->rt, cls);
	struct kobjc_image *image = kobjc_class_nonmeta(cls)->image;
	bool meta = kobjc_class_is_meta(cls);
	struct kobjc_class_rw *rw = cls->rw;
	struct kobjc_class_record record = {
		.cls = cls->address,
		.peer = cls->peer->address,
		.superclass = cls->ro.superclass,
		.image = image ? image->address : 0,
		.flags = cls->flags,
		.instance_size = cls->ro.instance_size,
		.ro_bytes = sizeof(*cls) + (meta ? 0 : strlen(cls->name) + 1),
	};

	if (rw) {
		record.superclass = rw->super ? rw->super->address : 0;
		record.instance_size = rw->instance_size;
		record.rw_bytes = sizeof(*rw) + methods_bytes(&cls->ro.lists);
		record.rw_ext_bytes = rw->ext ? ext_bytes(rw->ext) : 0;
	}
	if (cache) {
		record.buckets = cache->size;
		record.used_buckets = cache->used;
	}
	describe_initialize(meta ? cls : cls->peer, &record);
	return add(report, KOBJC_RECORD_CLASS, &record, sizeof(record),
		   cls->name);
}

static int add_waiters(struct report *report)
{
	struct kobjc_runtime *rt = report->rt;
	struct kobjc_waiter *waiter;
	int err = 0;

	spin_lock(&rt->waiters_lock);
	list_for_each_entry(waiter, &rt->waiters, node) {
		struct kobjc_waiter_record record = {
			.cls = waiter->cls,
			.thread = pid_vnr(waiter->thread),
		};

		err = append(report, KOBJC_RECORD_WAITER, &record,
			     sizeof(record), "");
		if (err)
			break;
	}
	spin_unlock(&rt->waiters_lock);
	return err;
}

static int report_runtime(struct report *report)
{
	struct kobjc_image *image;
	struct kobjc_class *cls;
	int err;

	list_for_each_entry(image, &report->rt->images, node) {
		err = add_image(report, image);
		if (err)
			return err;
	}
	list_for_each_entry(cls, &report->rt->classes, node) {
		err = add_class(report, cls);
		if (err)
			return err;
	}
	return report->rt->frozen ? 0 : add_waiters(report);
}

static int add_lists(struct report *report, struct kobjc_lists *lists,
		     enum kobjc_source source,
		     const struct kobjc_category *category)
{
	struct kobjc_methods *methods = lists->methods;
	struct kobjc_lists_record record = {
		.category = category ? category->address : 0,
		.source = source,
		.method_count = lists->method_count,
		.methods = lists->method_array,
		.protocols = lists->protocols,
		.properties = lists->properties,
	};
	int err;
	u32 i;

	err = add(report, KOBJC_RECORD_LISTS, &record, sizeof(record),
		  category ? category->name : "");

	for (i = 0; !err && methods && i < methods->count; i++) {
		struct kobjc_method_ref ref = { methods, &methods->entries[i] };
		struct kobjc_method_record method = {
			.method = kobjc_method_address(ref),
			.imp = ref.entry->imp,
			.first_imp =
				kobjc_first_imps(methods)[ref.entry->index],
			.changed = ref.entry->changed,
		};

		err = add(report, KOBJC_RECORD_METHOD, &method, sizeof(method),
			  kobjc_selector_name(report->rt, ref.entry->sel));
	}
	return err;
}

static int add_extension(struct report *report,
			 struct kobjc_extension *extension)
{
	return add_lists(report, &extension->lists,
			 extension->category ? KOBJC_SOURCE_CATEGORY :
					       KOBJC_SOURCE_ADDED,
			 extension->category);
}

/* The category that was queued last will be searched first. */
static int add_extensions(struct report *report, struct kobjc_class *cls)
{
	struct kobjc_extension *extension;
	int err;

	list_for_each_entry_reverse(extension, &cls->unattached, node) {
		err = add_extension(report, extension);
		if (err)
			return err;
	}
	if (!cls->rw || !cls->rw->ext)
		return 0;

	list_for_each_entry(extension, &cls->rw->ext->extensions, node) {
		err = add_extension(report, extension);
		if (err)
			return err;
	}
	return 0;
}

static int add_bucket(struct report *report, const struct kobjc_cache *cache,
		      const struct kobjc_bucket *bucket)
{
	struct kobjc_bucket_record record = {
		.imp = bucket->imp,
		.probes = kobjc_table_probes(cache, bucket, bucket->selector),
	};
	struct kobjc_runtime *rt = report->rt;
	u32 sel = kobjc_key_selector(rt, bucket->selector);

	if (bucket->selector & KOBJC_BUCKET_OWN)
		record.flags |= KOBJC_CACHED_OWN;
	if (bucket->selector & KOBJC_BUCKET_TRACED)
		record.flags |= KOBJC_CACHED_TRACED;
	if (record.imp == rt->miss_imp)
		record.flags |= KOBJC_CACHED_MISS;
	if (record.imp == rt->forward_imp)
		record.flags |= KOBJC_CACHED_FORWARD;
	return add(report, KOBJC_RECORD_BUCKET, &record, sizeof(record),
		   kobjc_selector_name(rt, sel));
}

static int report_class(struct report *report, u64 address)
{
	struct kobjc_class *cls = kobjc_class_find(report->rt, address);
	struct kobjc_cache *cache;
	int err;
	u32 i;

	if (!cls) {
		report->request->culprit = address;
		return -ENOENT;
	}

	err = add_class(report, cls) ?: add_extensions(report, cls);
	if (!err)
		err = add_lists(report, &cls->ro.lists, KOBJC_SOURCE_CLASS,
				NULL);

	cache = kobjc_cache_of(report->rt, cls);
	for (i = 0; !err && cache && i < cache->size; i++)
		if (cache->buckets[i].selector)
			err = add_bucket(report, cache, &cache->buckets[i]);
	return err;
}

static int run_pass(struct kobjc_handle *handle, struct report *report,
		    struct kobjc_inspect *request)
{
	int err;

	if (down_read_killable(&handle->lock))
		return -EINTR;
	report->rt = kobjc_handle_runtime(handle);
	report->size = 0;
	err = kobjc_lock(report->rt, &request->header);
	if (!err) {
		/* They would fill the table that is being described. */
		if (!report->rt->frozen)
			kobjc_block_readers(report->rt);
		err = request->cls ? report_class(report, request->cls) :
				     report_runtime(report);
		kobjc_unlock(report->rt);
	}
	up_read(&handle->lock);
	return err;
}

/*
 * Returns &kobjc_inspect.size bytes of records for the caller to kvfree(), NULL
 * if there are none or they would not fit, or an error. Takes the locks itself.
 */
void *kobjc_inspect(struct kobjc_handle *handle, struct kobjc_inspect *request)
{
	size_t room = min_t(size_t, request->size, KOBJC_MAX_RECORDS);
	struct report report = { .request = &request->header };
	int err;

	if (request->reserved)
		return ERR_PTR(-EINVAL);

	/* The first pass only measures. The slack makes the rest few. */
	while (!(err = run_pass(handle, &report, request))) {
		if (report.size <= report.room) {
			request->size = report.size;
			return report.buffer;
		}
		if (report.size > room) {
			request->size = report.size;
			break;
		}

		kvfree(report.buffer);
		report.room = min(report.size + report.size / 4, room);
		report.buffer = kvzalloc(report.room, KOBJC_GFP);
		if (!report.buffer)
			return ERR_PTR(-ENOMEM);
	}
	kvfree(report.buffer);
	return err ? ERR_PTR(err) : NULL;
}
