// SPDX-License-Identifier: MIT
/* How each request is built, and what is learnt from its reply. */
#include "fuzz.h"

static void build_create(struct call *call)
{
	struct kobjc_create *request = &call->request.create;
	bool taken = one_in(4);

	if (!taken)
		call->fd = runtime.blank;
	request->header.flags = choose(4);
	request->abi_version = spoil() ? wild_count() : KOBJC_ABI_VERSION;
	request->arena = spoil() ? wild_word() : ARENA;
	request->arena_size = 1U << (spoil() ? choose(32) : 20);
	request->miss_imp = choose_imp();
	request->forward_imp = choose_imp();
	request->nop_imp = choose_imp();
	if (spoil()) {
		request->plain_methods = wild_word();
		request->plain_count = wild_count();
	}

	if (request->abi_version != KOBJC_ABI_VERSION)
		call->wanted = EPROTONOSUPPORT;
	else if (taken)
		call->wanted = EBUSY;
}

/* It may have been given a runtime even if the reply was lost. */
static void renew_blank(const struct call *call)
{
	close(runtime.blank);
	runtime.blank = open_device();
}

/* The whole range is mapped already, so an extent need only follow the last. */
static void build_extend(struct call *call)
{
	struct kobjc_extent *extent = &call->request.extend.extent;

	extent->address = ARENA + runtime.arena_size;
	extent->offset = runtime.arena_size;
	extent->size = (4 + choose(8)) * KOBJC_ARENA_GRANULE;
	if (spoil()) {
		extent->offset ^= 1U << choose(32);
		must_give(call, EEXIST);
	} else if (spoil()) {
		extent->address -= 1 + choose(runtime.arena_size);
		must_give(call, ANY_ERROR);
	} else if (spoil()) {
		extent->size = wild_count() | 1;
		must_give(call, ANY_ERROR);
	}
}

static void finish_extend(const struct call *call)
{
	measure_arena();
}

static void build_observe(struct call *call)
{
	call->request.observe.memory_fd = wild_count();
	call->request.observe.reserved = choose_reserved(call);
}

static void finish_observe(const struct call *call)
{
	static struct view view;

	if (call->error)
		return;
	take_view(&view, call->result, false);
	close(call->result);
}

static void build_nothing(struct call *call)
{
}

static void build_unmap_image(struct call *call)
{
	call->request.unmap_image.image = choose_image(true);
}

/* One of the runtime's categories, or NULL. */
static const struct kobjc_category_record *choose_category(void)
{
	const struct kobjc_category_record *chosen = NULL;
	unsigned int count = 0;

	for_each_record(record, runtime.view->runtime)
		if (record->kind == KOBJC_RECORD_CATEGORY && one_in(++count))
			chosen = (const void *)record;
	return chosen;
}

/* The process names the class, and the thread's queue plays no part. */
static void build_chosen_load(struct call *call)
{
	const struct kobjc_category_record *category = choose_category();
	struct kobjc_load *request = &call->request.load;

	request->header.flags = one_in(8) ? KOBJC_LOAD_END : KOBJC_LOAD_BEGIN;
	request->image = 0;
	request->cls = one_in(4) ? choose_half() :
				   choose_class_with(KOBJC_CLASS_REALIZED);
	request->category = 0;
	if (category && one_in(2))
		request->cls = category->cls;

	if (!spoil())
		return;
	if (one_in(2))
		request->header.flags = KOBJC_LOAD_BEGIN | KOBJC_LOAD_END;
	else
		request->image = choose_image(true) ?: 1;
	must_give(call, EINVAL);
}

static void finish_chosen_load(const struct call *call)
{
	struct kobjc_load again = call->request.load;

	if (call->error || call->disturbed || !call->reply.load.imp ||
	    again.header.flags != KOBJC_LOAD_BEGIN)
		return;
	check(call->reply.load.cls == again.cls, "it gave a +load of %#llx",
	      call->reply.load.cls);
	check(ioctl(call->fd, KOBJC_IOC_LOAD, &again) || !again.imp ||
		      again.category || call->reply.load.category,
	      "the +load of %#llx can be taken twice", again.cls);
}

static void build_load(struct call *call)
{
	bool loading = runtime.loading[call->actor];
	bool report = loading ? !one_in(4) : one_in(6);

	call->request.load.image = report ? 0 : choose_image(true);
	if (!call->request.load.image && !loading)
		must_refuse(call, UNASKED_REPORT, ESRCH);
}

static void finish_load(const struct call *call)
{
	bool *loading = &runtime.loading[call->actor];

	/* A +load whose IMP is zero looks like the end, so only ESRCH is sure. */
	if (call->error == ESRCH)
		*loading = false;
	else if (call->request.load.image && call->error != ENOENT)
		*loading = true;
}

static void build_get_selector(struct call *call)
{
	int error;

	call->request.header.flags = one_in(4) ? KOBJC_SELECTOR_EXISTING : 0;
	call->request.get_selector.name = choose_name(0, SHORT_NAMES, &error);
	must_give(call, error);
}

static void finish_get_selector(const struct call *call)
{
	const struct kobjc_get_selector *reply = &call->reply.get_selector;

	if (call->error || call->disturbed)
		return;
	check(reply->selector - ARENA < runtime.arena_size &&
		      !strcmp((const char *)reply->selector,
			      (const char *)reply->name),
	      "selector %#llx does not have its name", reply->selector);
	remember(&runtime.selectors, reply->selector);
}

static void build_get_class(struct call *call)
{
	struct kobjc_get_class *request = &call->request.get_class;
	int error = 0;

	request->reserved = choose_reserved(call);
	if (one_in(2)) {
		request->header.flags = KOBJC_GET_CLASS_BY_NAME;
		request->subject = choose_class_name(&error);
	} else {
		request->subject = choose_half();
	}
	must_give(call, error);
}

/* Returns room for *@count items, which is chosen too. */
static uint64_t choose_room(uint32_t *count, uint32_t most, size_t item_size)
{
	if (spoil()) {
		*count = wild_count();
		return place_at_edge(NULL, most * item_size);
	}
	*count = choose(most);
	return make_room(*count * item_size);
}

static void build_slide(struct call *call)
{
	struct kobjc_slide *request = &call->request.slide;

	request->header.flags = one_in(3) ? 0 : KOBJC_SLIDE_ACKNOWLEDGE;
	request->cls = runtime.sliding && !spoil() ?
			       runtime.sliding :
			       choose_class_with(KOBJC_CLASS_REALIZED);
	request->slides = choose_room(&request->count, 6,
				      sizeof(struct kobjc_ivar_slide));
	request->reserved = choose_reserved(call);
}

static void finish_slide(const struct call *call)
{
	if (call->request.header.flags & KOBJC_SLIDE_ACKNOWLEDGE)
		runtime.sliding = 0;
}

static void build_list(struct call *call)
{
	struct kobjc_list *request = &call->request.list;
	bool of_classes;

	request->kind = spoil() ? wild_count() :
				  choose(KOBJC_LIST_PROPERTIES + 1);
	of_classes = request->kind <= KOBJC_LIST_MISSING;
	request->cls = of_classes && !spoil() ? 0 : choose_half();
	request->items = choose_room(&request->count, 12, sizeof(uint64_t));
	if (request->kind > KOBJC_LIST_PROPERTIES ||
	    (of_classes && request->cls))
		must_give(call, EINVAL);
}

/* A class whose +initialize is running, on @thread if that is given; or zero. */
static uint64_t choose_initializing(pid_t thread)
{
	const struct view *view = runtime.view;
	unsigned int first = choose(MAX_VIEWED);

	for (unsigned int i = 0; i < view->class_count; i++) {
		const struct kobjc_class_record *cls =
			view->classes[(first + i) % view->class_count];

		if (cls->initialize == KOBJC_INITIALIZE_RUNNING &&
		    (!thread || cls->thread == thread))
			return cls->cls;
	}
	return 0;
}

static void build_lookup(struct call *call)
{
	struct kobjc_lookup *request = &call->request.lookup;
	const uint32_t exclusive = KOBJC_LOOKUP_OWN | KOBJC_LOOKUP_RESOLVE;
	const struct kobjc_class_record *reported;

	request->header.flags = KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_RESOLVE;
	if (one_in(2))
		request->header.flags = choose(16);
	if (one_in(8))
		request->header.flags |= KOBJC_LOOKUP_QUESTION;
	if (one_in(16))
		request->header.flags |= KOBJC_LOOKUP_NO_START;
	if (request->header.flags & KOBJC_LOOKUP_OWN && !spoil())
		request->header.flags &= ~KOBJC_LOOKUP_RESOLVE;
	request->cls = one_in(6) ? choose_initializing(0) : 0;
	if (!request->cls && !one_in(24))
		request->cls = choose_half();
	request->selector = choose_selector();
	request->resolvers_tried = spoil() ? wild_count() : choose(3);
	request->initialized = 0;
	if (spoil())
		request->initialized = choose_half();
	else if (one_in(8))
		request->initialized = choose_initializing(0);
	else if (one_in(3))
		request->initialized =
			choose_initializing(thread_id(call->actor));

	reported = find_class(runtime.view, request->initialized);
	if ((request->header.flags & exclusive) == exclusive)
		must_give(call, EINVAL);
	else if (request->initialized &&
		 (!reported || reported->thread != thread_id(call->actor)))
		must_refuse(call,
			    reported && reported->thread ? STOLEN_REPORT :
							   UNASKED_REPORT,
			    ESRCH);
}

static void finish_lookup(const struct call *call)
{
	const struct kobjc_lookup *reply = &call->reply.lookup;
	uint64_t table = reply->table;

	if (call->error)
		return;
	note_feature(mix(call->command) + reply->action);
	check(reply->action <= KOBJC_ACTION_WAIT, "action %u", reply->action);
	check(!table || table - ARENA < runtime.arena_size,
	      "table %#lx is outside the arena", table);
	for (int i = 0; i < count_offers(reply); i++)
		check(reply->offers[i].table - ARENA < runtime.arena_size,
		      "offer %#llx is outside the arena",
		      reply->offers[i].table);
}

static void build_wait(struct call *call)
{
	call->request.subject.cls = one_in(4) ? 0 : choose_initializing(0);
	if (!call->request.subject.cls)
		call->request.subject.cls = choose_half();
}

static void build_flush(struct call *call)
{
	call->request.subject.cls = one_in(4) ? 0 : choose_half();
}

static void build_allocate_pair(struct call *call)
{
	struct kobjc_allocate_pair *request = &call->request.allocate_pair;
	int error;

	request->cls = choose_new_class();
	request->metaclass = metaclass_for(request->cls);
	request->superclass = one_in(4) ? 0 : choose_class();
	request->name = choose_class_name(&error);
	if (error && !request->superclass)
		must_give(call, error);
	if (error || find_class(runtime.view, request->cls))
		must_fail(call);
}

static void build_register_pair(struct call *call)
{
	struct kobjc_register_pair *request = &call->request.register_pair;

	request->cls = choose_class_with(KOBJC_CLASS_CONSTRUCTING);
	request->instance_size = spoil() ? wild_count() : 8 * choose(32);
	request->reserved = choose_reserved(call);
}

static void build_dispose_pair(struct call *call)
{
	const struct kobjc_class_record *cls;

	call->request.header.flags = one_in(3) ? KOBJC_DISPOSE_CHECK : 0;
	call->request.subject.cls = choose_class_with(KOBJC_CLASS_ALLOCATED);
	cls = find_class(runtime.view, call->request.subject.cls);
	if (cls && !(cls->flags & KOBJC_CLASS_ALLOCATED))
		must_give(call, EINVAL);
}

static void finish_dispose_pair(const struct call *call)
{
	static struct view now;

	if (call->disturbed ||
	    call->request.header.flags != KOBJC_DISPOSE_CHECK)
		return;
	take_view(&now, runtime.own.fd, runtime.view->half_count);
	check_same(runtime.view, &now, true);
}

static void build_duplicate(struct call *call)
{
	struct kobjc_duplicate *request = &call->request.duplicate;
	int error;

	request->original = choose_class();
	request->cls = choose_new_class();
	request->name = choose_class_name(&error);
	choose_lists(&request->lists);
	if (error || find_class(runtime.view, request->cls))
		must_fail(call);
}

static void build_set_superclass(struct call *call)
{
	struct kobjc_set_superclass *request = &call->request.set_superclass;
	const struct kobjc_class_record *cls;

	request->cls = choose_class();
	request->superclass = choose_class();

	cls = find_class(runtime.view, request->superclass);
	/* No class under construction can be a superclass. */
	if (cls && cls->flags & KOBJC_CLASS_CONSTRUCTING) {
		must_fail(call);
		return;
	}
	for (; cls && cls->flags & KOBJC_CLASS_REALIZED;
	     cls = find_class(runtime.view, cls->superclass))
		if (cls->cls == request->cls)
			must_refuse(call, CYCLE, ELOOP);
}

static void build_set_version(struct call *call)
{
	struct kobjc_set_version *request = &call->request.set_version;

	request->cls = choose_half();
	request->version = wild_count();
	request->reserved = choose_reserved(call);
}

static void build_add_method(struct call *call)
{
	struct kobjc_add_method *request = &call->request.add_method;

	request->header.flags = one_in(2) ? KOBJC_ADD_METHOD_REPLACE : 0;
	request->cls = choose_half();
	request->selector = choose_selector();
	request->imp = choose_imp();
	request->method = spoil() ? choose_method() :
				    place(NULL, sizeof(struct kobjc_method));
	remember(&runtime.methods, request->method);
	if (request->selector - ARENA >= runtime.arena_size)
		must_give(call, ENOMSG);
}

static void build_add_lists(struct call *call)
{
	struct kobjc_add_lists *request = &call->request.add_lists;

	request->cls = choose_half();
	request->protocols = choose(3);
	request->properties = choose(3);
}

static void build_method_imp(struct call *call)
{
	struct kobjc_method_imp *request = &call->request.method_imp;

	request->header.flags = choose(spoil() ? 4 : 3);
	request->method = choose_method();
	request->other = choose_method();
	request->imp = choose_imp();
	if (request->header.flags == (KOBJC_METHOD_SET | KOBJC_METHOD_EXCHANGE))
		must_fail(call);
}

static void finish_notice(const struct call *call)
{
	const struct kobjc_notice *reply = &call->reply.notice;

	if (call->error)
		return;
	note_feature(mix(call->command) + reply->kind);
	check(reply->kind == KOBJC_NOTICE_NONE ||
		      (reply->kind <= KOBJC_NOTICE_REPLACED &&
		       memchr(reply->name, 0, sizeof(reply->name)) &&
		       memchr(reply->detail, 0, sizeof(reply->detail))),
	      "a notice of kind %u is malformed", reply->kind);
}

static void build_inspect(struct call *call)
{
	struct kobjc_inspect *request = &call->request.inspect;

	request->cls = one_in(2) ? choose_half() : 0;
	request->reserved = choose_reserved(call);
	if (request->cls || one_in(2)) {
		request->records = choose_room(&request->size, PAGE, 1);
		return;
	}
	/* The header, or a selector's name. */
	request->records = one_in(2) ? ARENA : runtime.selectors.items[0];
	request->size = VIEW_BYTES;
	memory_is_spoiled = true;
	must_refuse(call, ARENA_POINTER, EFAULT);
}

static void end_thread(struct call *call)
{
	replace_other_thread();
	runtime.loading[OTHER_THREAD] = false;
}

#define KIND(name, type, weight, build, finish)                                \
	{ #name, KOBJC_IOC_##name, sizeof(struct kobjc_##type), weight, build, \
	  finish }

const struct kind kinds[] = {
	KIND(MAP_IMAGES, map_images, 14, build_map_images, NULL),
	KIND(CREATE, create, 1, build_create, renew_blank),
	KIND(EXTEND, extend, 1, build_extend, finish_extend),
	KIND(OBSERVE, observe, 1, build_observe, finish_observe),
	KIND(CLONE, clone, 4, build_clone, finish_clone),
	KIND(ADOPT, header, 2, build_adopt, finish_adopt),
	KIND(UNMAP_IMAGE, unmap_image, 4, build_unmap_image, NULL),
	KIND(LOAD, load, 7, build_load, finish_load),
	{ "CHOSEN_LOAD", KOBJC_IOC_LOAD, sizeof(struct kobjc_load), 7,
	  build_chosen_load, finish_chosen_load },
	KIND(GET_SELECTOR, get_selector, 3, build_get_selector,
	     finish_get_selector),
	KIND(GET_CLASS, get_class, 3, build_get_class, NULL),
	KIND(SLIDE, slide, 2, build_slide, finish_slide),
	KIND(LIST, list, 3, build_list, NULL),
	KIND(LOOKUP, lookup, 30, build_lookup, finish_lookup),
	KIND(WAIT, subject, 3, build_wait, NULL),
	KIND(FLUSH, subject, 1, build_flush, NULL),
	KIND(ALLOCATE_PAIR, allocate_pair, 4, build_allocate_pair, NULL),
	KIND(REGISTER_PAIR, register_pair, 3, build_register_pair, NULL),
	KIND(DISPOSE_PAIR, subject, 3, build_dispose_pair, finish_dispose_pair),
	KIND(DUPLICATE, duplicate, 3, build_duplicate, NULL),
	KIND(SET_SUPERCLASS, set_superclass, 4, build_set_superclass, NULL),
	KIND(SET_VERSION, set_version, 1, build_set_version, NULL),
	KIND(ADD_METHOD, add_method, 6, build_add_method, NULL),
	KIND(ADD_LISTS, add_lists, 1, build_add_lists, NULL),
	KIND(METHOD_IMP, method_imp, 5, build_method_imp, NULL),
	KIND(NOTICE, notice, 2, build_nothing, finish_notice),
	KIND(INSPECT, inspect, 2, build_inspect, NULL),
	KIND(TRACE, trace, 3, build_trace, finish_trace),
	{ "PLANTED_FAULT", KOBJC_IOC_MAP_IMAGES,
	  sizeof(struct kobjc_map_images), 6, build_planted_fault, NULL },
	{ .name = "THREAD_EXIT", .weight = 1, .build = end_thread },
	{ .name = "RECLAIM", .weight = 2, .build = reclaim_descriptor },
};

const unsigned int kind_count = ARRAY_SIZE(kinds);
