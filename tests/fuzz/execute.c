// SPDX-License-Identifier: MIT
/* Runs an input, and judges each step. */
#include "fuzz.h"

/* Deep views cost many requests, so only some steps are judged by them. */
#define STEPS_PER_AUDIT 16
#define INPUT_SECONDS 300

static struct view views[2];

/* The view before this one stays as it is. */
static void look(bool deep)
{
	struct view *view = &views[runtime.view == &views[0]];

	take_view(view, runtime.own.fd, deep);
	check_view(view);
	runtime.view = view;
}

static void prepare(struct call *call)
{
	bool waits = call->command == KOBJC_IOC_WAIT;

	call->actor = one_in(4) || waits ? OTHER_THREAD : MAIN_THREAD;
	if (call->actor == OTHER_THREAD)
		end_wait();

	/* The kernel has to ignore what the caller left in its outputs. */
	memset(&call->request, 0xa5, sizeof(call->request));
	call->request.header = (struct kobjc_header){
		.size = call->kind->size,
		.cookie = runtime.own.cookie,
	};
	call->kind->build(call);
	deliver(call);

	if (one_in(10)) {
		unsigned int nth = 1 + choose(one_in(2) ? 12 : 120);

		if (!plain && !waits)
			call->fail_nth = nth;
	}
}

static void take_reply(struct call *call)
{
	call->disturbed = settle_memory();
	/* Otherwise the kernel has read all of it, so this cannot fault. */
	if (call->error != EFAULT && call->error != ENOTTY &&
	    call->argument < ARENA)
		memcpy(&call->reply, (void *)call->argument, call->kind->size);
	if (call->error == EAGAIN)
		runtime.sliding = call->reply.header.culprit;
}

static void judge(const struct call *call)
{
	const struct view *before = runtime.view;
	bool deep = before->half_count;
	/* The work may have been done, and only the reply lost. */
	bool reply_lost = call->error == EFAULT &&
			  (call->disturbed || call->fail_nth);

	check_errno(call);
	check(call->disturbed || !room_has_overflowed(),
	      "it wrote past the room that it was given");
	if (call->kind->finish && !*finding)
		call->kind->finish(call);

	look(deep);
	check_trace(runtime.view);
	/* A lookup's report of a +initialize stands even if the rest fails. */
	if (call->error && !reply_lost)
		check_same(before, runtime.view,
			   call->command != KOBJC_IOC_LOOKUP);
	if (deep && call->command == KOBJC_IOC_LOOKUP && !call->error)
		check_answer(runtime.view, call);
}

static void show(const struct call *call)
{
	printf("# %s on thread %d", call->kind->name, call->actor);
	if (call->fail_nth)
		printf(", failing operation %u", call->fail_nth);
	printf(", flags %#x:", call->request.header.flags);
	for (size_t at = sizeof(struct kobjc_header);
	     at < call->kind->size && at < sizeof(struct kobjc_create); at += 8)
		printf(" %lx", ((const uint64_t *)&call->request)[at / 8]);
	putchar('\n');
}

static const struct kind *kind_of(unsigned int command)
{
	const struct kind *kind = kinds;

	while (kind->command != command)
		kind++;
	return kind;
}

static bool has_class(uint32_t flags)
{
	for (unsigned int i = 0; i < runtime.view->class_count; i++)
		if ((runtime.view->classes[i]->flags &
		     (flags | KOBJC_CLASS_MISSING)) == flags)
			return true;
	return false;
}

/* A step that would only be refused mostly gives way to what it needs first. */
static const struct kind *choose_kind(const struct kind *kind)
{
	unsigned int command = kind->command;

	if (one_in(8))
		return kind;
	if (!has_class(0))
		return kind_of(KOBJC_IOC_MAP_IMAGES);
	if (runtime.sliding && one_in(2))
		return kind_of(KOBJC_IOC_SLIDE);
	if (command == KOBJC_IOC_ADOPT && runtime.clone.fd < 0)
		return kind_of(KOBJC_IOC_CLONE);
	if ((command == KOBJC_IOC_REGISTER_PAIR &&
	     !has_class(KOBJC_CLASS_CONSTRUCTING)) ||
	    (command == KOBJC_IOC_DISPOSE_PAIR &&
	     !has_class(KOBJC_CLASS_ALLOCATED)))
		return kind_of(KOBJC_IOC_ALLOCATE_PAIR);
	return kind;
}

static void run_step(const struct kind *kind)
{
	struct call call = {
		.kind = kind,
		.fd = runtime.own.fd,
		.command = kind->command,
	};
	struct pool methods = runtime.methods;
	bool audited;

	begin_placing();
	if (!kind->command) {
		kind->build(&call);
		look(false);
		return;
	}

	/* Deep views are cheap enough without the checkers. */
	audited = one_in(STEPS_PER_AUDIT) || plain || verbose;
	if (audited != !!runtime.view->half_count)
		look(audited);

	prepare(&call);
	if (verbose)
		show(&call);
	make_call(&call);
	take_reply(&call);
	if (call.error)
		runtime.methods = methods;
	if (verbose)
		printf("#     %s, culprit %#llx\n",
		       call.error ? strerrorname_np(call.error) : "success",
		       call.reply.header.culprit);

	count_outcome(&call);
	note_feature(mix(mix(kind->command) + call.error) +
		     call.reply.header.limit);
	judge(&call);
}

/* Returns whether all was well. If not, the steps that did not run are cut. */
bool execute(struct input *input)
{
	struct step settings = { .seed = input->seed };

	/* A request that hangs ends the run. */
	alarm(INPUT_SECONDS);
	*finding = '\0';
	reset_memory();
	begin_choices(&settings);
	open_runtime();
	look(false);

	for (unsigned int i = 0; i < input->count; i++) {
		begin_choices(&input->steps[i]);
		run_step(choose_kind(&kinds[input->steps[i].kind]));
		if (*finding)
			input->count = i + 1;
	}

	look(true);
	check_witness();
	check_other_side();
	close_runtime();
	return !*finding;
}
