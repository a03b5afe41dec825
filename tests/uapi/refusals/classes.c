// SPDX-License-Identifier: MIT
/* Requests that name a class, a selector or a method which will not do. */

#include "samples.h"
#include "snapshot.h"

static void finish(void)
{
	check_world();
	stop_world();
}

static struct call duplicate_call(__u64 original, __u64 cls)
{
	return CALL(DUPLICATE, duplicate, .original = original, .cls = cls,
		    .name = ADDRESS("Copy"));
}

static struct call move_call(__u64 cls, __u64 superclass)
{
	return CALL(SET_SUPERCLASS, set_superclass, .cls = cls,
		    .superclass = superclass);
}

static struct call add_call(__u64 cls, __u64 sel, __u64 method)
{
	return CALL(ADD_METHOD, add_method, .cls = cls, .selector = sel,
		    .imp = NEW_IMP, .method = method);
}

static struct call register_call(__u64 cls, __u32 size)
{
	return CALL(REGISTER_PAIR, register_pair, .cls = cls,
		    .instance_size = size);
}

static struct call dispose_call(__u64 cls)
{
	return CALL(DISPOSE_PAIR, subject, .cls = cls);
}

/* Every request that needs its class ready for use. */
static void check_unusable(__u64 cls, int error, __u64 culprit)
{
	const struct call calls[] = {
		CALL(GET_CLASS, get_class, .subject = cls),
		CALL(LIST, list, .cls = cls, .kind = KOBJC_LIST_METHODS),
		CALL(LIST, list, .cls = cls, .kind = KOBJC_LIST_PROTOCOLS),
		CALL(LIST, list, .cls = cls, .kind = KOBJC_LIST_PROPERTIES),
		lookup_call(cls, "value", 0),
		lookup_call(cls, "value", KOBJC_LOOKUP_INITIALIZE),
		pair_call(FRESH, cls, "Fresh"),
		duplicate_call(cls, FRESH),
		move_call(cls, ROOT),
		move_call(MADE, cls),
		CALL(SET_VERSION, set_version, .cls = cls),
		add_call(cls, selector("other"), NEW_METHOD),
		CALL(ADD_LISTS, add_lists, .cls = cls, .protocols = 1),
	};
	struct snapshot before = take_snapshot();

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		CHECK_ERROR(calls[i], error);
		CHECK_EQ(reply.header.culprit, culprit);
	}
	CHECK_UNCHANGED(before);
}

static void check_unknown(__u64 cls)
{
	check_unusable(cls, ENOENT, cls);
	REFUSED(CALL(SLIDE, slide, .cls = cls), ENOENT, cls);
	REFUSED(CALL(WAIT, subject, .cls = cls), ENOENT, cls);
	REFUSED(CALL(FLUSH, subject, .cls = cls), ENOENT, cls);
	REFUSED(CALL(INSPECT, inspect, .cls = cls), ENOENT, cls);
	REFUSED(register_call(cls, 8), ENOENT, cls);
	REFUSED(dispose_call(cls), ENOENT, cls);
}

TEST(class_was_never_registered)
{
	start_world();
	check_unknown(UNKNOWN);
	check_unusable(BASE | 1ULL << 32, ENOENT, BASE | 1ULL << 32);
	REFUSED(lookup_call(0, "value", 0), ENOENT, 0);
	finish();
}

TEST(class_has_been_disposed_of)
{
	start_world();
	CHECK_ERROR(pair_call(UNKNOWN, BASE, "Gone"), 0);
	CHECK_ERROR(register_call(UNKNOWN, 8), 0);
	CHECK_EQ(imp_of(UNKNOWN, "value"), BASE_VALUE);
	CHECK_ERROR(dispose_call(UNKNOWN), 0);
	check_unknown(UNKNOWN);
	REFUSED(lookup_call(META(UNKNOWN), "value", 0), ENOENT, META(UNKNOWN));
	finish();
}

TEST(class_has_lost_an_ancestor)
{
	start_world();
	check_unusable(STRAY, ENOENT, STRAY);
	finish();
}

TEST(name_belongs_to_no_registered_class)
{
	const char *const names[] = { "", "base", "Building", "Stray" };

	start_world();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		REFUSED(CALL(GET_CLASS, get_class,
			     .header.flags = KOBJC_GET_CLASS_BY_NAME,
			     .subject = ADDRESS(names[i])),
			ENOENT, 0);
	finish();
}

TEST(ivars_have_yet_to_slide)
{
	struct kobjc_ivar_slide slides[2] = {};

	start_world();
	check_unusable(SLIDER, EAGAIN, SLIDER);
	REFUSED(lookup_call(META(SLIDER), "value", 0), EAGAIN, SLIDER);
	REFUSED(CALL(METHOD_IMP, method_imp, .method = ADDRESS(slider_methods)),
		EAGAIN, SLIDER);
	REFUSED(CALL(METHOD_IMP, method_imp,
		     .header.flags = KOBJC_METHOD_EXCHANGE,
		     .method = ADDRESS(base_methods),
		     .other = ADDRESS(slider_methods)),
		EAGAIN, SLIDER);

	/* Too little room is no error, and nothing is written. */
	CHECK_ERROR(CALL(SLIDE, slide, .cls = SLIDER, .slides = ADDRESS(slides),
			 .count = 1),
		    0);
	CHECK_EQ(reply.slide.count, 2);
	CHECK_EQ(slides[0].address, 0);

	CHECK_ERROR(CALL(SLIDE, slide, .header.flags = KOBJC_SLIDE_ACKNOWLEDGE,
			 .cls = SLIDER),
		    0);
	CHECK_EQ(imp_of(SLIDER, "value"), SLIDER_VALUE);
	finish();
}

TEST(slide_of_a_metaclass_or_an_unrealized_class)
{
	start_world();
	REFUSED(CALL(SLIDE, slide, .cls = META(SLIDER)), EINVAL, META(SLIDER));
	REFUSED(CALL(SLIDE, slide, .cls = LAZY), EINVAL, LAZY);
	finish();
}

static void check_not_selector(__u64 address)
{
	REFUSED(CALL(LOOKUP, lookup, .cls = LEAF, .selector = address), ENOMSG,
		address);
	REFUSED(add_call(LEAF, address, NEW_METHOD), ENOMSG, address);
}

TEST(address_is_not_a_selector)
{
	__u64 arena, value;

	start_world();
	arena = ADDRESS(runtime.arena);
	value = selector("value");
	/* With these cached, a near miss must not be taken for either. */
	CHECK_ERROR(lookup_call(LEAF, "value", KOBJC_LOOKUP_INITIALIZE), 0);
	CHECK_ERROR(lookup_call(LEAF, "value", KOBJC_LOOKUP_OWN), 0);

	check_not_selector(reply.lookup.table);
	check_not_selector(0);
	check_not_selector(ADDRESS("value"));
	check_not_selector(value + KOBJC_BUCKET_OWN);
	check_not_selector(value + (1ULL << 32));
	check_not_selector(selector("aNameThatTakesSeveralCellsOfTheArena") +
			   16);
	check_not_selector(arena);
	check_not_selector(arena - 16);
	check_not_selector(arena + WORLD_ARENA - 16);
	check_not_selector(arena + WORLD_ARENA);

	REFUSED(CALL(GET_SELECTOR, get_selector,
		     .header.flags = KOBJC_SELECTOR_EXISTING,
		     .name = ADDRESS("unheardOf")),
		ENOMSG, 0);
	CHECK_ERROR(reply, ENOMSG);
	finish();
}

TEST(address_is_not_a_method)
{
	const __u64 addresses[] = { 0, NEW_METHOD, ADDRESS(base_methods) + 8,
				    UINT64_MAX };

	start_world();
	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++) {
		REFUSED(CALL(METHOD_IMP, method_imp,
			     .header.flags = KOBJC_METHOD_SET,
			     .method = addresses[i], .imp = NEW_IMP),
			ENOENT, addresses[i]);
		REFUSED(CALL(METHOD_IMP, method_imp,
			     .header.flags = KOBJC_METHOD_EXCHANGE,
			     .method = ADDRESS(base_methods),
			     .other = addresses[i]),
			ENOENT, addresses[i]);
	}
	finish();
}

TEST(new_method_has_no_address_of_its_own)
{
	__u64 other, overlapping = ADDRESS(base_methods) + 8;

	start_world();
	other = selector("other");
	REFUSED(add_call(LEAF, other, 0), EINVAL, 0);
	REFUSED(add_call(LEAF, other, -8ULL), EINVAL, -8ULL);
	REFUSED(add_call(LEAF, other, overlapping), EEXIST, overlapping);
	finish();
}

TEST(values_that_contradict_or_say_nothing)
{
	start_world();
	REFUSED(lookup_call(LEAF, "value",
			    KOBJC_LOOKUP_OWN | KOBJC_LOOKUP_RESOLVE),
		EINVAL, 0);
	REFUSED(CALL(METHOD_IMP, method_imp,
		     .header.flags = KOBJC_METHOD_SET | KOBJC_METHOD_EXCHANGE,
		     .method = ADDRESS(&base_methods[0]),
		     .other = ADDRESS(&base_methods[1])),
		EINVAL, 0);
	REFUSED(CALL(ADD_LISTS, add_lists, .cls = LEAF), EINVAL, 0);
	REFUSED(CALL(LIST, list, .cls = LEAF, .kind = KOBJC_LIST_CLASSES),
		EINVAL, 0);
	REFUSED(CALL(LIST, list, .cls = LEAF, .kind = KOBJC_LIST_MISSING),
		EINVAL, 0);
	REFUSED(CALL(LIST, list, .cls = LEAF,
		     .kind = KOBJC_LIST_PROPERTIES + 1),
		EINVAL, 0);
	finish();
}

TEST(allocate_pair)
{
	struct call call = pair_call(FRESH, BASE, "Fresh");

	start_world();
	REFUSED(pair_call(FRESH, BASE, "Lazy"), EEXIST, LAZY);
	REFUSED(pair_call(LEAF, BASE, "Fresh"), EEXIST, LEAF);
	REFUSED(pair_call(0, BASE, "Fresh"), EINVAL, 0);
	REFUSED(pair_call(FRESH, META(BASE), "Fresh"), EINVAL, META(BASE));
	REFUSED(pair_call(FRESH, BUILDING, "Fresh"), EINVAL, BUILDING);
	REFUSED(pair_call(FRESH, FRESH, "Fresh"), ENOENT, FRESH);

	call.allocate_pair.metaclass = 0;
	REFUSED(call, EINVAL, 0);
	call.allocate_pair.metaclass = FRESH;
	REFUSED(call, EEXIST, FRESH);
	call.allocate_pair.metaclass = META(BASE);
	REFUSED(call, EEXIST, META(BASE));
	CHECK_ERROR(pair_call(FRESH, BASE, "Fresh"), 0);
	finish();
}

TEST(register_pair)
{
	start_world();
	REFUSED(register_call(MADE, 16), EALREADY, MADE);
	REFUSED(register_call(BASE, 8), EINVAL, BASE);
	REFUSED(register_call(META(BUILDING), 8), EINVAL, META(BUILDING));
	REFUSED(register_call(BUILDING, 7), EINVAL, BUILDING);
	CHECK_ERROR(register_call(BUILDING, 8), 0);
	finish();
}

TEST(dispose_pair)
{
	start_world();
	REFUSED(dispose_call(LEAF), EINVAL, LEAF);
	REFUSED(dispose_call(META(MADE)), EINVAL, META(MADE));

	CHECK_ERROR(pair_call(FRESH, MADE, "Subclass"), 0);
	REFUSED(dispose_call(MADE), EBUSY, MADE);
	CHECK_ERROR(dispose_call(FRESH), 0);

	/* This subclass is not realized. */
	plugin.classes[1].superclass = MADE;
	CHECK_ERROR(plugin_call(), 0);
	REFUSED(dispose_call(MADE), EBUSY, MADE);
	CHECK_ERROR(CALL(UNMAP_IMAGE, unmap_image, .image = PLUGIN_IMAGE), 0);

	CHECK_ERROR(duplicate_call(MADE, FRESH), 0);
	REFUSED(dispose_call(MADE), EBUSY, MADE);
	CHECK_ERROR(dispose_call(FRESH), 0);

	CHECK_ERROR(add_call(META(MADE), selector("initialize"), NEW_METHOD),
		    0);
	CHECK_ERROR(lookup_call(MADE, "value", KOBJC_LOOKUP_INITIALIZE), 0);
	CHECK_EQ(reply.lookup.action, KOBJC_ACTION_INITIALIZE);
	REFUSED(dispose_call(MADE), EBUSY, MADE);
	CHECK_ERROR(CALL(LOOKUP, lookup, .initialized = MADE), 0);

	CHECK_ERROR(dispose_call(MADE), 0);
	finish();
}

static struct call check_dispose_call(__u64 cls)
{
	return CALL(DISPOSE_PAIR, subject, .header.flags = KOBJC_DISPOSE_CHECK,
		    .cls = cls);
}

TEST(checking_a_disposal_removes_nothing)
{
	start_world();
	REFUSED(check_dispose_call(LEAF), EINVAL, LEAF);
	CHECK_ERROR(pair_call(FRESH, MADE, "Subclass"), 0);
	REFUSED(check_dispose_call(MADE), EBUSY, MADE);
	CHECK_ERROR(check_dispose_call(FRESH), 0);
	CHECK_ERROR(dispose_call(FRESH), 0);
	finish();
}

TEST(duplicate)
{
	struct call call = duplicate_call(LEAF, FRESH);

	start_world();
	REFUSED(duplicate_call(META(LEAF), FRESH), EINVAL, META(LEAF));
	REFUSED(duplicate_call(BUILDING, FRESH), EINVAL, BUILDING);
	REFUSED(duplicate_call(LEAF, 0), EINVAL, 0);
	REFUSED(duplicate_call(LEAF, BASE), EEXIST, BASE);

	call.duplicate.lists.method_count = 1;
	REFUSED(call, EINVAL, 0);
	call.duplicate.lists.methods = ADDRESS(base_methods);
	REFUSED(call, EEXIST, ADDRESS(base_methods));

	/* A category could not reach the metaclass, which is the original's. */
	CHECK_ERROR(duplicate_call(LEAF, FRESH), 0);
	plugin.categories[0].cls = FRESH;
	REFUSED(plugin_call(), EINVAL, FRESH);
	finish();
}

TEST(set_superclass)
{
	start_world();
	REFUSED(move_call(BASE, BASE), ELOOP, BASE);
	REFUSED(move_call(BASE, LEAF), ELOOP, LEAF);
	REFUSED(move_call(ROOT, MADE), ELOOP, MADE);
	REFUSED(move_call(LEAF, 0), ENOENT, 0);
	REFUSED(move_call(META(LEAF), ROOT), EINVAL, META(LEAF));
	REFUSED(move_call(META(BASE), META(LEAF)), ELOOP, META(LEAF));
	REFUSED(move_call(LEAF, META(ROOT)), EINVAL, META(ROOT));
	REFUSED(move_call(LEAF, BUILDING), EINVAL, BUILDING);

	/* Below its own duplicate, only the metaclass would be in a cycle. */
	CHECK_ERROR(duplicate_call(LEAF, FRESH), 0);
	REFUSED(move_call(LEAF, FRESH), ELOOP, META(LEAF));

	/* The descendant is not realized until this request asks for it. */
	CHECK_ERROR(move_call(BASE, LAZY), ELOOP);
	finish();
}
