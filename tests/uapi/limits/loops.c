// SPDX-License-Identifier: MIT
/*
 * Requests that would take seconds. A child sends one, and this process sees it
 * start, uses a runtime of its own, kills the child, and finds the work
 * unfinished. With one CPU and no preemption, as in UML, it gets to do any of
 * that only if the loop reschedules.
 */

#include <stdatomic.h>
#include <sys/wait.h>

#include "bulk.h"
#include "snapshot.h"
#include "system.h"
#include "world.h"

#define REFERENCES 500000
#define METHODS 65536
#define LEVELS 2000
#define LEAVES 50000

static struct {
	/* The runtime's counts, as they were before the long request. */
	long selectors, realized, entries;
	atomic_bool sending;
	_Atomic __u64 refs[REFERENCES];
} *shared;

static struct call (*prepare)(void);

static void send_long_request(void)
{
	struct call call;

	start_runtime(runtime.fd, WORLD_ARENA);
	fill_world();
	call = prepare();
	shared->selectors = count_of("selectors");
	shared->realized = count_of("realized");
	shared->entries = count_of("entries");
	shared->sending = true;
	send_call(call);
}

static pid_t start_child(struct call (*request)(void))
{
	int inherited;
	pid_t child;

	shared = map_pages(sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED);
	prepare = request;
	runtime.fd = open_device();
	child = spawn(send_long_request);
	/* Preparing can outlast AWAIT on a debug kernel. */
	while (!shared->sending) {
		REQUIRE(!waitpid(child, NULL, WNOHANG));
		usleep(1000);
	}
	inherited = runtime.fd;
	runtime.fd = open_observer(child);
	close(inherited);
	return child;
}

static void interrupt(pid_t child)
{
	use_another_world();
	kill_and_reap(child);
}

static void finish(void)
{
	close(runtime.fd);
	munmap(shared, sizeof(*shared));
}

static struct call map_many_references(void)
{
	__u64 name = ADDRESS(long_name(4096, 0));

	for (size_t i = 0; i < REFERENCES; i++)
		shared->refs[i] = name;
	return image_call((struct kobjc_image_desc){
		.selector_refs = ADDRESS(shared->refs),
		.selector_ref_count = REFERENCES });
}

TEST(mapping_can_be_killed)
{
	pid_t child = start_child(map_many_references);

	/* The selector is counted before its first reference is written. */
	AWAIT(count_of("selectors") > shared->selectors &&
	      shared->refs[0] != shared->refs[REFERENCES - 1]);
	interrupt(child);
	CHECK(shared->refs[0] != shared->refs[REFERENCES - 1]);
	CHECK_EQ(count_of("images"), 1);
	finish();
}

static struct call realize_many_methods(void)
{
	static struct kobjc_method methods[METHODS];
	struct kobjc_class_desc desc = class_desc(FRESH, ROOT, "Wide");
	__u64 name = ADDRESS(long_name(4096, 0));

	for (size_t i = 0; i < METHODS; i++)
		methods[i].name = name;
	methods[METHODS - 1].name = ADDRESS("last");
	desc.lists.methods = ADDRESS(methods);
	desc.lists.method_count = METHODS;
	REQUIRE(!send_call(image_call((struct kobjc_image_desc){
		.classes = ADDRESS(&desc), .class_count = 1 })));
	return CALL(GET_CLASS, get_class, .subject = FRESH);
}

TEST(realization_can_be_killed)
{
	pid_t child = start_child(realize_many_methods);

	AWAIT(count_of("selectors") > shared->selectors);
	interrupt(child);
	CHECK_EQ(count_of("selectors"), shared->selectors + 1);
	CHECK_EQ(count_of("realized"), shared->realized);
	finish();
}

#define DEEPEST NUMBERED(LEVELS - 1)

static void make_chain(void)
{
	REQUIRE(!send_call(chain_call(0, LEVELS, ROOT)));
	REQUIRE(!SEND(GET_CLASS, get_class, .subject = DEEPEST));
}

static struct call list_deep_classes(void)
{
	make_chain();
	REQUIRE(!send_call(siblings_call(LEVELS, LEAVES, DEEPEST)));
	return CALL(LIST, list, .kind = KOBJC_LIST_CLASSES);
}

TEST(listing_can_be_killed)
{
	pid_t child = start_child(list_deep_classes);

	AWAIT(count_of("realized") > shared->realized);
	interrupt(child);
	CHECK(count_of("realized") < shared->realized + LEAVES);
	finish();
}

static struct call move_deep_classes(void)
{
	struct call move = CALL(SET_SUPERCLASS, set_superclass, .cls = MADE,
				.superclass = DEEPEST);

	make_chain();
	REQUIRE(!send_call(siblings_call(LEVELS, LEAVES, MADE)));
	REQUIRE(!SEND(LIST, list, .kind = KOBJC_LIST_CLASSES));
	REQUIRE(!send_call(move));
	move.set_superclass.superclass = ROOT;
	return move;
}

TEST(moving_can_be_killed)
{
	pid_t child = start_child(move_deep_classes);

	AWAIT(count_of("entries") > shared->entries);
	interrupt(child);
	CHECK_EQ(class_record(MADE).superclass, DEEPEST);
	finish();
}
