// SPDX-License-Identifier: MIT
/* A clone shares its parent's runtime until one of the two changes it. */

#include "samples.h"
#include "snapshot.h"
#include "system.h"

/* The side of the fork that calls do not go to. */
static struct runtime other_side;

static void swap_sides(void)
{
	struct runtime side = runtime;

	runtime = other_side;
	other_side = side;
}

/* Both sides stay in this address space, where only the parent is mapped. */
static void fork_runtime(void)
{
	other_side = runtime;
	other_side.fd = clone_descriptor(&other_side.cookie);
	REQUIRE(!send_call(adopt_call(other_side.fd, other_side.cookie)));
	CHECK_EQ(count_of("sharers"), 2);
}

static void send_sample(unsigned int number)
{
	struct call call = sample(number);
	int result = send_call(call);

	check_that(CHECK_HERE, result >= 0, "%s gave %d", call.name, result);
	if (result > 0)
		close(result);
}

static __u64 digest_without_a_fork(unsigned int number)
{
	__u64 digest;

	start_world();
	send_sample(number);
	digest = take_snapshot().digest;
	stop_world();
	return digest;
}

static void check_stays_on_its_side(unsigned int number, bool in_child)
{
	__u64 expected = digest_without_a_fork(number);
	struct snapshot before;

	start_world();
	before = take_snapshot();
	fork_runtime();
	if (in_child)
		swap_sides();
	send_sample(number);
	CHECK_EQ(take_snapshot().digest, expected);

	swap_sides();
	CHECK_UNCHANGED(before);
	CHECK_EQ(count_of("selectors"), before.selectors);
	if (!in_child)
		swap_sides();
	stop_world();
}

TEST(every_command_stays_on_its_side)
{
	check_stays_on_its_side(_IOC_NR(KOBJC_IOC_EXTEND), true);
	for (unsigned int number = _IOC_NR(KOBJC_IOC_ADOPT) + 1;
	     number <= LAST_COMMAND; number++) {
		check_stays_on_its_side(number, false);
		check_stays_on_its_side(number, true);
	}
}

TEST(a_childs_questions_and_first_misses_copy_nothing)
{
	struct snapshot before;

	start_world();
	CHECK_EQ(imp_of(LEAF, "value"), LEAF_VALUE);
	fork_runtime();
	swap_sides();
	before = take_snapshot();

	CHECK_EQ(imp_of(LEAF, "extra"), BASE_EXTRA);
	CHECK_EQ(imp_of(LEAF, "load"), FORWARD_IMP);
	CHECK_EQ(imp_of(META(BASE), "initialize"), NOP_IMP);
	CHECK_ERROR(CALL(GET_CLASS, get_class,
			 .header.flags = KOBJC_GET_CLASS_BY_NAME,
			 .subject = ADDRESS("Leaf")),
		    0);
	CHECK_EQ(reply.get_class.info.cls, LEAF);
	CHECK_ERROR(CALL(LIST, list, .kind = KOBJC_LIST_METHODS, .cls = BASE,
			 .items = ADDRESS(sample_output), .count = 3),
		    0);
	CHECK_EQ(((__u64 *)sample_output)[2], ADDRESS(&base_methods[1]));
	CHECK_ERROR(CALL(METHOD_IMP, method_imp,
			 .method = ADDRESS(&base_methods[0])),
		    0);
	CHECK_EQ(count_of("sharers"), 2);
	CHECK_UNCHANGED(before);
	swap_sides();
	stop_world();
}

TEST(bad_pointers_are_refused_while_it_is_shared)
{
	__u64 nowhere = ADDRESS(map_pages(PAGE, PROT_NONE, MAP_PRIVATE));
	char *endless =
		map_pages(2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);

	memset(endless, 'a', 2 * PAGE);
	start_world();
	fork_runtime();
	REFUSED(CALL(GET_SELECTOR, get_selector, .name = nowhere), EFAULT,
		nowhere);
	fork_runtime();
	REFUSED(CALL(LIST, list, .kind = KOBJC_LIST_METHODS, .cls = BASE,
		     .items = nowhere, .count = 1),
		EFAULT, nowhere);
	fork_runtime();
	CHECK_ERROR(CALL(GET_SELECTOR, get_selector, .name = ADDRESS(endless)),
		    E2BIG);
	stop_world();
}

static __u64 cached_imp(const struct kobjc_table *table, __u64 sel)
{
	for (size_t i = 0; i <= table->mask / sizeof(*table->buckets); i++)
		if (table->buckets[i].selector == sel)
			return table->buckets[i].imp;
	return 0;
}

static void set_base_other(__u64 imp)
{
	CHECK_ERROR(CALL(METHOD_IMP, method_imp,
			 .header.flags = KOBJC_METHOD_SET,
			 .method = ADDRESS(&base_methods[1]), .imp = imp),
		    0);
	CHECK_EQ(imp_of(LEAF, "other"), imp);
}

static void check_mapping_follows_the_copy(void)
{
	__u64 sel = selector("other");
	const struct kobjc_table *table;

	CHECK_EQ(imp_of(LEAF, "other"), BASE_OTHER);
	table = POINTER(reply.lookup.table);
	fork_runtime();
	CHECK_EQ(cached_imp(table, sel), BASE_OTHER);

	set_base_other(NEW_IMP);
	CHECK_EQ(cached_imp(table, sel), NEW_IMP);

	swap_sides();
	set_base_other(NEW_IMP + 1);
	CHECK_EQ(cached_imp(table, sel), NEW_IMP);
	swap_sides();
}

TEST(mapping_follows_the_copy)
{
	start_world();
	check_mapping_follows_the_copy();
	stop_world();
}

TEST(each_side_has_its_own_owner_and_count_of_entries)
{
	long entries;

	start_world();
	other_side = runtime;
	other_side.fd = clone_descriptor(&other_side.cookie);
	entries = count_of("entries");
	selector("value");
	CHECK_EQ(count_of("entries"), entries + 1);
	CHECK_EQ(count_of("pid"), getpid());

	swap_sides();
	CHECK_EQ(count_of("entries"), 0);
	CHECK_EQ(count_of("pid"), 0);
	swap_sides();
	stop_world();
}
