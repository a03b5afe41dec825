// SPDX-License-Identifier: GPL-2.0-only
/* The fake process's requests, and the threads that send them. */

#include <linux/iopoll.h>
#include <linux/jhash.h>
#include <linux/kthread.h>
#include <linux/sched/signal.h>

#include "fake.h"
#include "request/inspect.h"

#define LIST_ROOM 16
/* Ends a dialogue in which the kernel asks for calls for ever. */
#define MAX_CALLS 16

struct call {
	struct kobjc_handle *handle;
	unsigned int command;
	union kobjc_request request;
	struct kobjc_handle *clone;
	int result;
};

struct fake_thread {
	struct kthread_worker *worker;
	struct kthread_work work;
	struct completion done;
	struct call call;
};

/* This and the next two do what the device layer would. */
static void copy_in(struct call *call, unsigned int command,
		    const void *request)
{
	call->handle = fake.handle;
	call->command = command;
	memcpy(&call->request, request, kobjc_request_format(command)->size);
	memset_startat(&call->request.header, 0, status);
}

static void execute(struct call *call)
{
	if (call->command == KOBJC_IOC_CLONE)
		call->clone =
			kobjc_handle_clone(call->handle, &call->request.clone);
	else
		call->result = kobjc_handle_run(call->handle, call->command,
						&call->request);
	flush_signals(current);
}

static int copy_out(struct call *call)
{
	fake.reply = call->request;
	fake_use(fake.handle);
	if (call->command == KOBJC_IOC_CLONE)
		return fake_keep(call->clone, &fake.clone);
	return call->result;
}

/* Leaves @request as it is: the kernel's answer is in fake.reply. */
int fake_run(unsigned int command, const void *request)
{
	static struct call call;

	if (fake.thread) {
		fake_post(fake.thread, command, request);
		return fake_collect(fake.thread, FAKE_PATIENCE);
	}
	copy_in(&call, command, request);
	execute(&call);
	return copy_out(&call);
}

static void thread_work(struct kthread_work *work)
{
	struct fake_thread *thread = container_of(work, typeof(*thread), work);

	allow_signal(SIGUSR1);
	execute(&thread->call);
	complete(&thread->done);
}

void fake_thread_signal(struct fake_thread *thread)
{
	send_sig(SIGUSR1, thread->worker->task, 1);
}

static void stop_thread(void *data)
{
	struct fake_thread *thread = data;

	/* A case that has failed may have left it waiting. */
	fake_thread_signal(thread);
	kthread_destroy_worker(thread->worker);
}

struct fake_thread *fake_thread_start(void)
{
	struct fake_thread *thread;

	thread = kunit_kzalloc(fake.test, sizeof(*thread), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(fake.test, thread);
	kthread_init_work(&thread->work, thread_work);
	init_completion(&thread->done);

	thread->worker = kthread_create_worker(0, "kobjc-fake");
	MUST(PTR_ERR_OR_ZERO(thread->worker));
	MUST(kunit_add_action_or_reset(fake.test, stop_thread, thread));
	return thread;
}

/* It reports nothing on its way out. */
void fake_thread_exit(struct fake_thread *thread)
{
	kunit_release_action(fake.test, stop_thread, thread);
	if (fake.thread == thread)
		fake.thread = NULL;
}

/* Has @thread send a request, and does not wait for the answer. */
void fake_post(struct fake_thread *thread, unsigned int command,
	       const void *request)
{
	copy_in(&thread->call, command, request);
	kthread_queue_work(thread->worker, &thread->work);
}

/* Returns as fake_run() does, or -ETIME if the request is still running. */
int fake_collect(struct fake_thread *thread, unsigned long timeout)
{
	if (!wait_for_completion_timeout(&thread->done, timeout))
		return -ETIME;
	return copy_out(&thread->call);
}

/* Returns once @thread, which is the only one to wait, has begun to. */
void fake_start_waiting(struct fake_thread *thread, const char *cls)
{
	bool nobody;

	fake_post(thread, KOBJC_IOC_WAIT,
		  &(struct kobjc_subject){ .cls = sym(cls) });
	MUST(read_poll_timeout(list_empty, nobody, !nobody, USEC_PER_MSEC,
			       jiffies_to_usecs(FAKE_PATIENCE), false,
			       &fake.rt->waiters));
}

/* A batch that is refused stays, to be mended and tried again. */
int fake_try_map(void)
{
	int err = fake_run(KOBJC_IOC_MAP_IMAGES, &fake.batch);

	if (!err)
		fake.batch = (struct kobjc_map_images){};
	return err;
}

void fake_map(void)
{
	MUST(fake_try_map());
}

u64 fake_selector(const char *name)
{
	MUST(ASK(GET_SELECTOR, get_selector, .name = sym(name)));
	return fake.reply.get_selector.selector;
}

void fake_realize(const char *cls)
{
	MUST(ASK(GET_CLASS, get_class, .subject = sym(cls)));
}

static u64 half_for(const char *cls, const char *message)
{
	return fake_symbol("%s%s", message[0] == '+' ? "+" : "", cls);
}

static const char *describe_call(u64 callee, u64 receiver)
{
	return fake_text(
		fake_symbol("%s(%s)", fake_text(callee), fake_text(receiver)));
}

static const char *lookup(const struct kobjc_lookup *request)
{
	const struct kobjc_lookup *reply = &fake.reply.lookup;

	if (fake_run(KOBJC_IOC_LOOKUP, request))
		return "(error)";

	switch (reply->action) {
	case KOBJC_ACTION_FOUND:
		return fake_text(reply->imp);
	case KOBJC_ACTION_FORWARD:
		return "(forward)";
	case KOBJC_ACTION_INITIALIZE:
		return describe_call(reply->imp, reply->receiver);
	case KOBJC_ACTION_RESOLVE:
		return describe_call(reply->call_selector, reply->receiver);
	case KOBJC_ACTION_WAIT:
		return "(wait)";
	}
	return "(unknown action)";
}

/* Sends one lookup, and says what the caller would have to do next. */
const char *fake_step(const char *cls, const char *message, u32 flags)
{
	return lookup(&(struct kobjc_lookup){
		.header.flags = flags,
		.cls = half_for(cls, message),
		.selector = fake_selector(message + 1),
	});
}

/* As the miss path does. It logs each +initialize and resolver as its call. */
const char *fake_send(const char *cls, const char *message)
{
	const char *next = fake_step(
		cls, message, KOBJC_LOOKUP_INITIALIZE | KOBJC_LOOKUP_RESOLVE);
	struct kobjc_lookup *reply = &fake.reply.lookup;
	unsigned int calls;

	for (calls = 0; calls < MAX_CALLS; calls++) {
		if (reply->action == KOBJC_ACTION_INITIALIZE)
			reply->initialized = reply->receiver;
		else if (reply->action != KOBJC_ACTION_RESOLVE)
			return next;
		fake_log("%s", next);
		next = lookup(reply);
	}
	return "(endless)";
}

/* Says that the class's +initialize has returned. */
int fake_report(const char *cls)
{
	return ASK(LOOKUP, lookup, .initialized = sym(cls));
}

/* Queues an image, or with NULL ends a call. Returns the next call, or "". */
const char *fake_load_step(const char *image)
{
	const struct kobjc_load *reply = &fake.reply.load;

	MUST(ASK(LOAD, load, .image = sym(image)));
	return reply->imp ? describe_call(reply->imp, reply->cls) : "";
}

/* Likewise, but goes on to the end and returns all the calls. */
const char *fake_load(const char *image)
{
	const char *call = fake_load_step(image);
	unsigned int calls;

	for (calls = 0; call[0] && calls < MAX_CALLS; calls++) {
		fake_log("%s", call);
		call = fake_load_step(NULL);
	}
	return fake_take_log();
}

u64 fake_method(const char *cls, const char *message)
{
	fake_step(cls, message, KOBJC_LOOKUP_METHOD);
	KUNIT_ASSERT_NE(fake.test, fake.reply.lookup.method, 0);
	return fake.reply.lookup.method;
}

/* The IMP is such as "Added-foo". */
int fake_add_method(const char *cls, const char *message, u32 flags)
{
	return ASK(ADD_METHOD, add_method, .header.flags = flags,
		   .cls = half_for(cls, message),
		   .selector = fake_selector(message + 1),
		   .imp = fake_symbol("Added%s", message),
		   .method = fake_lists("Added", message, message[0]).methods);
}

int fake_allocate(const char *name, const char *super)
{
	return ASK(ALLOCATE_PAIR, allocate_pair, .cls = sym(name),
		   .metaclass = fake_symbol("+%s", name),
		   .superclass = sym(super), .name = sym(name));
}

int fake_register(const char *name)
{
	return ASK(REGISTER_PAIR, register_pair, .cls = sym(name),
		   .instance_size = sizeof(u64));
}

/* A method is shown by the IMP that it was compiled with. */
const char *fake_list(const char *cls, enum kobjc_list_kind kind)
{
	u64 *items = fake_alloc(LIST_ROOM * sizeof(*items));
	u32 i;

	MUST(ASK(LIST, list, .cls = sym(cls), .items = fake_address(items),
		 .kind = kind, .count = LIST_ROOM));
	KUNIT_ASSERT_LE(fake.test, fake.reply.list.count, LIST_ROOM);

	for (i = 0; i < fake.reply.list.count; i++) {
		const struct kobjc_method *method = fake_at(items[i]);
		bool is_method = method && kind == KOBJC_LIST_METHODS;

		fake_log("%s", fake_text(is_method ? method->imp : items[i]));
	}
	return fake_take_log();
}

/* Takes them all, and shows each as "kind(class,detail,other)". */
const char *fake_notices(void)
{
	static const char *const kinds[] = {
		[KOBJC_NOTICE_DUPLICATE_NAME] = "duplicate",
		[KOBJC_NOTICE_ORPHAN] = "orphan",
		[KOBJC_NOTICE_CYCLE] = "cycle",
		[KOBJC_NOTICE_REALIZED] = "realized",
		[KOBJC_NOTICE_ATTACHED] = "attached",
		[KOBJC_NOTICE_REPLACED] = "replaced",
	};
	const struct kobjc_notice *reply = &fake.reply.notice;

	for (;;) {
		MUST(ASK(NOTICE, notice));
		if (reply->kind == KOBJC_NOTICE_NONE)
			return fake_take_log();
		KUNIT_ASSERT_LT(fake.test, reply->kind, ARRAY_SIZE(kinds));
		fake_log("%s(%s,%s,%s)", kinds[reply->kind],
			 fake_text(reply->cls), reply->detail,
			 reply->other ? fake_text(reply->other) : "");
	}
}

/*
 * Reads a table as objc_msgSend does, and so by the uapi alone. Returns zero if
 * no bucket has @key. Any thread may call it.
 */
u64 fake_probe(u64 address, u64 key)
{
	const struct kobjc_table *table = fake_at(address);
	u32 step;

	for (step = 0; table && step <= table->mask;
	     step += sizeof(struct kobjc_bucket)) {
		const struct kobjc_bucket *bucket =
			(void *)table->buckets + ((key + step) & table->mask);
		/* Pairs with the release in the cache's store(). */
		u64 selector = smp_load_acquire(&bucket->selector);

		if (selector == key)
			return READ_ONCE(bucket->imp);
		if (!selector)
			break;
	}
	return 0;
}

/* The caller frees the records. */
static void *inspect(u64 cls, u32 *size)
{
	struct kobjc_inspect request = { .cls = cls, .size = U32_MAX };
	void *records = kobjc_inspect(fake.handle, &request);

	MUST(PTR_ERR_OR_ZERO(records));
	*size = request.size;
	return records;
}

/* Returns the records of a class or of the runtime, then one of size zero. */
const struct kobjc_record *fake_inspect(const char *cls)
{
	u32 size;
	void *records = inspect(sym(cls), &size);
	void *copy = fake_alloc(size + sizeof(struct kobjc_record));

	if (records)
		memcpy(copy, records, size);
	kvfree(records);
	return copy;
}

/* Unlike a request, this realizes nothing. */
const struct kobjc_class_record *fake_record(const char *cls)
{
	return container_of_const(fake_inspect(cls), struct kobjc_class_record,
				  record);
}

static u32 digest_class(u64 cls, u32 digest)
{
	u32 size;
	void *records = inspect(cls, &size);

	digest = jhash(records, size, digest);
	kvfree(records);
	return digest;
}

/* A hash of all that inspection shows: images, classes, methods and caches. */
u32 fake_digest(void)
{
	u32 size, offset = 0;
	void *records = inspect(0, &size);
	u32 digest = jhash(records, size, 0);

	while (offset < size) {
		const struct kobjc_class_record *cls = records + offset;

		if (cls->record.kind == KOBJC_RECORD_CLASS)
			digest = digest_class(cls->peer,
					      digest_class(cls->cls, digest));
		offset += cls->record.size;
	}
	kvfree(records);
	return digest;
}
