// SPDX-License-Identifier: MIT
/* What has to hold after a request, whatever was in it. */
#include <stdarg.h>

#include "fuzz.h"

/* The flags of a class that realization leaves alone. */
#define LASTING_FLAGS                                                \
	(KOBJC_CLASS_ROOT | KOBJC_CLASS_META | KOBJC_CLASS_MISSING | \
	 KOBJC_CLASS_ALLOCATED | KOBJC_CLASS_CONSTRUCTING |          \
	 KOBJC_CLASS_DUPLICATE)

char finding[512];

bool check(bool holds, const char *format, ...)
{
	va_list arguments;

	if (holds || *finding)
		return holds;
	va_start(arguments, format);
	vsnprintf(finding, sizeof(finding), format, arguments);
	va_end(arguments);
	return false;
}

static bool may_realize(unsigned int command)
{
	switch (command) {
	case KOBJC_IOC_MAP_IMAGES:
	case KOBJC_IOC_GET_CLASS:
	case KOBJC_IOC_LIST:
	case KOBJC_IOC_LOOKUP:
	case KOBJC_IOC_ALLOCATE_PAIR:
	case KOBJC_IOC_DUPLICATE:
	case KOBJC_IOC_SET_SUPERCLASS:
	case KOBJC_IOC_SET_VERSION:
	case KOBJC_IOC_ADD_METHOD:
	case KOBJC_IOC_ADD_LISTS:
		return true;
	default:
		return false;
	}
}

/* Whether the header documents the error, and the call gave cause for it. */
static bool is_explained(const struct call *call)
{
	unsigned int command = call->command;

	switch (call->error) {
	case EINVAL:
	case ENOENT:
		return true;
	case EFAULT:
		return memory_is_spoiled || call->fail_nth;
	case EPROTONOSUPPORT:
		return command == KOBJC_IOC_CREATE && memory_is_spoiled;
	case ENOMEM:
		return call->fail_nth;
	case E2BIG:
		return call->reply.header.limit || call->disturbed;
	case ENOMSG:
		return command == KOBJC_IOC_GET_SELECTOR ||
		       command == KOBJC_IOC_LOOKUP ||
		       command == KOBJC_IOC_ADD_METHOD;
	case EAGAIN:
		return may_realize(command) || command == KOBJC_IOC_LOAD ||
		       command == KOBJC_IOC_METHOD_IMP;
	case EEXIST:
		return may_realize(command) || command == KOBJC_IOC_EXTEND;
	case ELOOP:
		return may_realize(command);
	case EOVERFLOW:
		return command == KOBJC_IOC_SET_SUPERCLASS;
	case EBUSY:
		return command == KOBJC_IOC_CREATE ||
		       command == KOBJC_IOC_DISPOSE_PAIR ||
		       command == KOBJC_IOC_TRACE;
	case ESRCH:
		return command == KOBJC_IOC_LOAD || command == KOBJC_IOC_LOOKUP;
	case EOWNERDEAD:
		return command == KOBJC_IOC_LOOKUP;
	case EALREADY:
		return command == KOBJC_IOC_REGISTER_PAIR;
	default:
		/* The rest come only where the step has asked for them. */
		return false;
	}
}

/* Whether the runtime's state has stopped it short of its own fault. */
static bool is_forestalled(const struct call *call)
{
	uint32_t limit = call->reply.header.limit;

	if (call->command == KOBJC_IOC_SET_SUPERCLASS)
		return call->error == EAGAIN;
	return call->command == KOBJC_IOC_MAP_IMAGES && call->error == E2BIG &&
	       (limit == KOBJC_LIMIT_MEMORY || limit == KOBJC_LIMIT_ARENA);
}

void check_errno(const struct call *call)
{
	const char *name = call->error ? strerrorname_np(call->error) :
					 "success";
	bool injected = call->error == ENOMEM || call->error == EFAULT;
	int wanted = call->wanted;

	if (call->disturbed || (call->fail_nth && injected) ||
	    is_forestalled(call))
		wanted = 0;
	if (call->error && call->error == call->wanted) {
		check(!wanted || !call->wanted_limit ||
			      call->reply.header.limit == call->wanted_limit,
		      "limit %u instead of %u", call->reply.header.limit,
		      call->wanted_limit);
		return;
	}

	if (wanted == ANY_ERROR)
		check(call->error, "a request that is wrong succeeded");
	else if (wanted)
		check(false, "%s instead of %s", name, strerrorname_np(wanted));

	if (call->error)
		check(is_explained(call), "%s without cause", name);
	else
		check(!call->result || call->command == KOBJC_IOC_CLONE ||
			      call->command == KOBJC_IOC_TRACE ||
			      call->command == KOBJC_IOC_OBSERVE,
		      "it returned %d", call->result);
	check(!call->reply.header.limit || call->error == E2BIG ||
		      call->reply.header.status & KOBJC_STATUS_NO_ROOM ||
		      call->error == EFAULT || call->disturbed,
	      "%s names limit %u", name, call->reply.header.limit);
}

static const struct kobjc_class_record *class_of(const struct records *half)
{
	return (const void *)half->start;
}

static bool is_realized(const struct kobjc_class_record *cls)
{
	return cls->flags & KOBJC_CLASS_REALIZED;
}

static void check_ancestors(const struct view *view,
			    const struct kobjc_class_record *cls)
{
	for (unsigned int depth = 0; cls->superclass; depth++) {
		const struct kobjc_class_record *super =
			find_class(view, cls->superclass);

		if (!check(super && is_realized(super),
			   "realized class %#llx has no realized superclass",
			   cls->cls) ||
		    !check(depth < view->class_count,
			   "class %#llx is its own ancestor", cls->cls))
			return;
		cls = super;
	}
}

static const struct kobjc_method_record *search_half(const struct records *half,
						     const char *name)
{
	for_each_record(record, *half)
		if (record->kind == KOBJC_RECORD_METHOD &&
		    !strcmp(text_of(record), name))
			return (const void *)record;
	return NULL;
}

/* What a lookup has to find, worked out from the lists of methods alone. */
static uint64_t right_imp(const struct view *view, const struct records *half,
			  const char *name, bool own)
{
	bool has_default = !own && class_of(half)->flags & KOBJC_CLASS_META &&
			   !strcmp(name, "initialize");

	for (unsigned int i = 0; half && i < view->half_count; i++) {
		const struct kobjc_method_record *method;

		if (has_default && !(class_of(half)->flags & KOBJC_CLASS_META))
			break;
		method = search_half(half, name);
		if (method)
			return method->imp;
		half = own ? NULL : find_half(view, class_of(half)->superclass);
	}
	return has_default ? NOP_IMP : FORWARD_IMP;
}

static void check_cache(const struct view *view, const struct records *half)
{
	const struct kobjc_class_record *cls = class_of(half);
	unsigned int used = 0;

	for_each_record(record, *half) {
		const struct kobjc_bucket_record *bucket = (const void *)record;
		uint64_t right;

		if (record->kind != KOBJC_RECORD_BUCKET)
			continue;
		used++;
		right = right_imp(view, half, text_of(record),
				  bucket->flags & KOBJC_CACHED_OWN);
		check(bucket->imp == MISS_IMP || bucket->imp == right,
		      "class %#llx caches IMP %#llx where %#lx is right",
		      cls->cls, bucket->imp, right);
	}
	check(used == cls->used_buckets && (!used || used < cls->buckets),
	      "class %#llx uses %u of %u buckets, and counts %u", cls->cls,
	      used, cls->buckets, cls->used_buckets);
}

/* The classes form a tree, and every bucket agrees with the methods. */
void check_view(const struct view *view)
{
	if (*finding)
		return;
	for (unsigned int i = 0; i < view->class_count; i++)
		if (is_realized(view->classes[i]))
			check_ancestors(view, view->classes[i]);
	for (unsigned int i = 0; i < view->half_count; i++)
		check_cache(view, &view->halves[i]);
}

/* A table is for all threads only if no +initialize holds its class up. */
static void check_offer(const struct view *view,
			const struct kobjc_offer *offer)
{
	const struct records *half = find_half(view, offer->cls);
	const struct kobjc_class_record *cls = half ? class_of(half) : NULL;

	if (!check(cls && cls->buckets, "%#llx has no table to offer",
		   offer->cls) ||
	    offer->private_until)
		return;
	check(cls->initialize == KOBJC_INITIALIZE_OVER,
	      "the table of %#llx is offered too early", offer->cls);
}

/* @view is deep, and was taken after a KOBJC_IOC_LOOKUP that succeeded. */
void check_answer(const struct view *view, const struct call *call)
{
	const struct kobjc_lookup *reply = &call->reply.lookup;
	const struct records *half = find_half(view, reply->cls);
	uint64_t imp, right;

	for (int i = 0; i < count_offers(reply); i++)
		check_offer(view, &reply->offers[i]);
	if (!half || reply->action > KOBJC_ACTION_FORWARD)
		return;
	imp = reply->action == KOBJC_ACTION_FOUND ? reply->imp : FORWARD_IMP;
	right = right_imp(view, half, (const char *)reply->selector,
			  reply->header.flags & KOBJC_LOOKUP_OWN);
	check(imp == right, "it found IMP %#lx where %#lx is right", imp,
	      right);
}

static bool same_class(const struct kobjc_class_record *old,
		       const struct kobjc_class_record *new,
		       bool initialize_too)
{
	if (old->cls != new->cls || old->peer != new->peer ||
	    old->image != new->image ||
	    (old->flags ^ new->flags) & LASTING_FLAGS ||
	    strcmp(text_of(&old->record), text_of(&new->record)) != 0)
		return false;
	if (initialize_too && old->initialize != new->initialize)
		return false;
	return !is_realized(old) || (old->flags == new->flags &&
				     old->superclass == new->superclass &&
				     old->instance_size == new->instance_size &&
				     old->rw_bytes == new->rw_bytes &&
				     old->rw_ext_bytes == new->rw_ext_bytes);
}

/* Passes over what may come and go although a request has failed. */
static const struct kobjc_record *take_lasting(struct records *records,
					       bool methods_too)
{
	for_each_record(record, *records) {
		records->start += record->size;
		if (record->kind != KOBJC_RECORD_WAITER &&
		    record->kind != KOBJC_RECORD_BUCKET &&
		    (methods_too || record->kind != KOBJC_RECORD_METHOD))
			return record;
	}
	return NULL;
}

static void check_records(struct records before, struct records after,
			  bool methods_too, bool initialize_too)
{
	while (!*finding) {
		const struct kobjc_record *old, *new;
		bool same;

		old = take_lasting(&before, methods_too);
		new = take_lasting(&after, methods_too);
		if (!old || !new) {
			check(old == new, "a record of kind %u has %s",
			      old || new ? (old ?: new)->kind : 0,
			      old ? "gone" : "come");
			return;
		}

		if (old->kind != new->kind || old->size != new->size)
			same = false;
		else if (old->kind == KOBJC_RECORD_CLASS)
			same = same_class((const void *)old, (const void *)new,
					  initialize_too);
		else
			same = !memcmp(old, new, old->size);
		check(same, "the record of kind %u for %#lx has changed",
		      old->kind, *(const uint64_t *)(old + 1));
	}
}

/* The same, except that more classes may be realized @after. */
void check_same(const struct view *before, const struct view *after,
		bool initialize_too)
{
	check_records(before->runtime, after->runtime, false, initialize_too);
	for (unsigned int i = 0;
	     i < before->half_count && i < after->half_count; i++)
		check_records(before->halves[i], after->halves[i],
			      is_realized(class_of(&before->halves[i])),
			      initialize_too);
}
