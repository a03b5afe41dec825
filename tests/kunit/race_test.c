// SPDX-License-Identifier: GPL-2.0-only
/*
 * Readers look methods up while writers change them.
 *
 * Each writer counts the changes that it has started and finished, and what a
 * lookup must answer follows from that count, its version. An answer is right
 * if it is that of a version which had been started when the lookup returned,
 * and which is no older than one finished, or seen by this reader, before.
 * That rules out a stale method, half an exchange and another class's bucket.
 */

#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/moduleparam.h>
#include <linux/prandom.h>
#include <linux/sched/task.h>

#include "fake.h"

static unsigned long race_seed = 1;
module_param(race_seed, ulong, 0444);
MODULE_PARM_DESC(race_seed, "The seed of the KUnit race's first run");

static unsigned int race_runs = 1;
module_param(race_runs, uint, 0444);
MODULE_PARM_DESC(race_runs, "Runs of the KUnit race, each with the next seed");

#define LAST_VERSION 300
#define READERS 2
/* Compiled classes, which stay. The pairs come and go. */
#define CLASSES 3
#define PAIRS 2
/* Selectors that no class has, each of which takes a bucket. */
#define FILLERS 48

/* Each has a writer of its own. */
enum history {
	EXCHANGES,
	CATEGORIES,
	FIRST_PAIR,
	HISTORIES = FIRST_PAIR + PAIRS
};

/* A pair's version, modulo PAIR_STAGES. */
enum { PAIR_ABSENT, PAIR_EMPTY, PAIR_WITH_METHOD, PAIR_STAGES };

/* Answers that are not an IMP. */
enum { NO_CLASS = 1, NO_METHOD, OTHER_ERROR };

/**
 * struct racer - A thread
 * @race: What all share.
 * @task: The thread.
 * @random: Its own sequence.
 * @request: Room for its requests.
 * @history: A writer's.
 * @seen: A reader's latest version of each history.
 * @tables: A reader's table for each compiled class, however old.
 * @table_hits: Answers that a reader had from those.
 * @rcu_hits: Answers that it had from the kernel, without the lock.
 */
struct racer {
	struct race *race;
	struct task_struct *task;
	struct rnd_state random;
	union kobjc_request request;
	enum history history;
	unsigned int seen[HISTORIES];
	u64 tables[CLASSES];
	unsigned long table_hits;
	unsigned long rcu_hits;
};

/* The threads make no symbols, so all that they name is here. */
struct race {
	atomic_t started[HISTORIES];
	atomic_t finished[HISTORIES];
	atomic_t wrong;
	struct completion writer_done;

	u64 classes[CLASSES + PAIRS];
	u64 pair_metaclasses[PAIRS];
	u64 pair_methods[PAIRS];
	u64 exchanged_selectors[2];
	u64 exchanged_methods[2];
	u64 exchanged_imps[2];
	u64 category_selector;
	u64 pair_selector;
	u64 fillers[FILLERS];
	struct kobjc_map_images plugins[2];
	struct kobjc_method *plugin_methods[2];
	u64 plugin_images[2];

	struct racer writers[HISTORIES];
	struct racer readers[READERS];
};

static u32 pick(struct racer *racer, u32 choices)
{
	return prandom_u32_state(&racer->random) % choices;
}

/* Where nothing is preempted, the sleeps are what makes threads take turns. */
static void take_turns(struct racer *racer, u32 rarity)
{
	if (!pick(racer, rarity))
		usleep_range(50, 200);
	cond_resched();
}

static u64 versioned_imp(enum history history, unsigned int version)
{
	return (u64)(history + 1) << 32 | version;
}

static u64 right_answer(const struct race *race, enum history history,
			unsigned int version, u64 selector)
{
	if (history == EXCHANGES) {
		bool second = selector == race->exchanged_selectors[1];

		return race->exchanged_imps[(version + second) % 2];
	}
	if (history == CATEGORIES)
		return version ? versioned_imp(history, version) : NO_METHOD;

	switch (version % PAIR_STAGES) {
	case PAIR_ABSENT:
		return NO_CLASS;
	case PAIR_EMPTY:
		return NO_METHOD;
	default:
		return versioned_imp(history, version);
	}
}

static u64 ask_kernel(struct racer *racer, unsigned int cls, u64 selector)
{
	struct kobjc_lookup *request = &racer->request.lookup;
	int err;

	*request = (struct kobjc_lookup){
		.header.flags = KOBJC_LOOKUP_INITIALIZE,
		.cls = racer->race->classes[cls],
		.selector = selector,
	};
	/* That passes the cache by, and stores nothing. */
	if (!pick(racer, 4))
		request->header.flags |= KOBJC_LOOKUP_METHOD;
	err = kobjc_handle_run(fake.handle, KOBJC_IOC_LOOKUP, &racer->request);
	if (err)
		return err == -ENOENT && cls >= CLASSES ? NO_CLASS :
							  OTHER_ERROR;

	racer->rcu_hits += !request->info.cls;
	if (cls < CLASSES)
		racer->tables[cls] = racer->tables[cls] ?: request->table;
	return request->action == KOBJC_ACTION_FOUND ? request->imp : NO_METHOD;
}

/* Half the time, reads a table first as a thread of the process would. */
static u64 look_up(struct racer *racer, unsigned int cls, u64 selector)
{
	if (cls < CLASSES && racer->tables[cls] && pick(racer, 2)) {
		u64 imp = fake_probe(racer->tables[cls], selector);

		if (imp && imp != fake.rt->miss_imp) {
			racer->table_hits++;
			return imp == fake.rt->forward_imp ? NO_METHOD : imp;
		}
		/* Now and then only, so that outgrown tables are read too. */
		if (!pick(racer, 8))
			racer->tables[cls] = 0;
	}
	return ask_kernel(racer, cls, selector);
}

static bool is_first_wrong(struct racer *racer)
{
	return atomic_inc_return(&racer->race->wrong) == 1;
}

static void check(struct racer *racer, enum history history, unsigned int cls,
		  u64 selector)
{
	struct race *race = racer->race;
	/* Pairs with the second count in run_writer(). */
	unsigned int oldest = atomic_read_acquire(&race->finished[history]);
	unsigned int newest, version;
	u64 answer;

	oldest = max(oldest, racer->seen[history]);
	answer = look_up(racer, cls, selector);
	/* Pairs with the first count: a change that was seen has started. */
	smp_rmb();
	newest = atomic_read(&race->started[history]);

	/* Whether a pair exists is a matter for its own history. */
	if (answer == NO_CLASS && history < FIRST_PAIR)
		return;

	for (version = oldest; version <= newest; version++) {
		if (answer == right_answer(race, history, version, selector)) {
			racer->seen[history] = version;
			return;
		}
	}
	if (is_first_wrong(racer))
		kunit_err(fake.test,
			  "-[%s %s] gave %#llx in versions %u to %u\n",
			  fake_text(race->classes[cls]), fake_text(selector),
			  answer, oldest, newest);
}

static void grow_cache(struct racer *racer, unsigned int cls)
{
	u64 selector = racer->race->fillers[pick(racer, FILLERS)];
	u64 answer = look_up(racer, cls, selector);

	if (answer != NO_METHOD && answer != NO_CLASS && is_first_wrong(racer))
		kunit_err(fake.test, "-[%s %s] gave %#llx, and has no method\n",
			  fake_text(racer->race->classes[cls]),
			  fake_text(selector), answer);
}

static int run_reader(void *data)
{
	struct racer *racer = data;
	struct race *race = racer->race;

	while (!kthread_should_stop()) {
		unsigned int cls = pick(racer, CLASSES + PAIRS);
		unsigned int pair = pick(racer, PAIRS);

		switch (pick(racer, 8)) {
		case 0:
			grow_cache(racer, cls);
			break;
		case 1:
			check(racer, CATEGORIES, cls, race->category_selector);
			break;
		case 2:
		case 3:
			check(racer, FIRST_PAIR + pair, CLASSES + pair,
			      race->pair_selector);
			break;
		default:
			check(racer, EXCHANGES, cls,
			      race->exchanged_selectors[pick(racer, 2)]);
		}
		take_turns(racer, 64);
	}
	return 0;
}

static int change(struct racer *racer, unsigned int command,
		  const void *request)
{
	memcpy(&racer->request, request, kobjc_request_format(command)->size);
	return kobjc_request_run(fake.rt, command, &racer->request);
}

/* As ASK(), which is for one thread at a time. */
#define CHANGE(racer, command, type, ...)  \
	change(racer, KOBJC_IOC_##command, \
	       &(struct kobjc_##type){ __VA_ARGS__ })

static int exchange(struct racer *racer)
{
	const u64 *methods = racer->race->exchanged_methods;

	/* An exchange by itself leaves readers nothing to fill. */
	if (pick(racer, 2))
		CHANGE(racer, FLUSH, subject, .cls = racer->race->classes[0]);
	take_turns(racer, 2);
	return CHANGE(racer, METHOD_IMP, method_imp,
		      .header.flags = KOBJC_METHOD_EXCHANGE,
		      .method = methods[0], .other = methods[1]);
}

/* Two plug-ins take turns. The new one hides the old before that goes. */
static int replace_category(struct racer *racer, unsigned int version)
{
	struct race *race = racer->race;
	unsigned int new = version % 2;
	int err;

	race->plugin_methods[new]->imp = versioned_imp(CATEGORIES, version);
	err = CHANGE(racer, MAP_IMAGES, map_images,
		     .images = race->plugins[new].images, .count = 1);
	if (err || version == 1)
		return err;
	return CHANGE(racer, UNMAP_IMAGE, unmap_image,
		      .image = race->plugin_images[!new]);
}

static int advance_pair(struct racer *racer, unsigned int version)
{
	unsigned int pair = racer->history - FIRST_PAIR;
	struct race *race = racer->race;
	u64 cls = race->classes[CLASSES + pair];

	switch (version % PAIR_STAGES) {
	case PAIR_EMPTY:
		return CHANGE(racer, ALLOCATE_PAIR, allocate_pair, .cls = cls,
			      .metaclass = race->pair_metaclasses[pair],
			      .superclass = race->classes[pick(racer, CLASSES)],
			      .name = cls);
	case PAIR_WITH_METHOD:
		return CHANGE(racer, ADD_METHOD, add_method, .cls = cls,
			      .selector = race->pair_selector,
			      .imp = versioned_imp(racer->history, version),
			      .method = race->pair_methods[pair]);
	default:
		return CHANGE(racer, DISPOSE_PAIR, subject, .cls = cls);
	}
}

static int run_writer(void *data)
{
	struct racer *racer = data;
	struct race *race = racer->race;
	int err = 0;

	while (!err && !kthread_should_stop() &&
	       atomic_read(&race->started[racer->history]) < LAST_VERSION) {
		/* Both counts are fully ordered: see check(). */
		unsigned int version =
			atomic_inc_return(&race->started[racer->history]);

		if (racer->history == EXCHANGES)
			err = exchange(racer);
		else if (racer->history == CATEGORIES)
			err = replace_category(racer, version);
		else
			err = advance_pair(racer, version);
		atomic_inc_return(&race->finished[racer->history]);
		take_turns(racer, 1);
	}

	if (err && is_first_wrong(racer))
		kunit_err(fake.test, "writer %d: error %d\n", racer->history,
			  err);
	complete(&race->writer_done);
	return 0;
}

static void stop_racer(void *data)
{
	struct racer *racer = data;

	kthread_stop(racer->task);
	put_task_struct(racer->task);
}

static void start_racer(struct race *race, struct racer *racer,
			int (*run)(void *data), struct rnd_state *seeds)
{
	racer->race = race;
	prandom_seed_state(&racer->random, prandom_u32_state(seeds));
	racer->task = kthread_create(run, racer, "kobjc-race");
	MUST(PTR_ERR_OR_ZERO(racer->task));
	/* A writer ends by itself. */
	get_task_struct(racer->task);
	MUST(kunit_add_action_or_reset(fake.test, stop_racer, racer));
	wake_up_process(racer->task);
}

static void set_up(struct race *race)
{
	unsigned int i;

	init_completion(&race->writer_done);
	race->classes[0] = fake_class("Root", NULL, "-a")->cls;
	race->classes[1] = fake_class("Sub", "Root", "")->cls;
	race->classes[2] = fake_class("Leaf", "Sub", "")->cls;
	fake_category("Extra", "Root", "-b");
	fake_map();

	race->category_selector = fake_selector("c");
	race->pair_selector = fake_selector("own");
	for (i = 0; i < FILLERS; i++)
		race->fillers[i] =
			fake_selector(fake_text(fake_symbol("filler%u", i)));

	for (i = 0; i < PAIRS; i++) {
		race->classes[CLASSES + i] = fake_symbol("Pair%u", i);
		race->pair_metaclasses[i] = fake_symbol("+Pair%u", i);
		race->pair_methods[i] = fake_lists("Pair", "-own", '-').methods;
	}

	for (i = 0; i < 2; i++) {
		const char *plugin = i ? "Odd" : "Even";

		race->exchanged_methods[i] =
			fake_method("Root", i ? "-b" : "-a");
		race->exchanged_selectors[i] = fake.reply.lookup.selector;
		race->exchanged_imps[i] = fake.reply.lookup.imp;

		race->plugin_images[i] = fake_image(plugin)->image;
		race->plugin_methods[i] = fake_at(
			fake_category(plugin, "Root", "-c")->lists.methods);
		race->plugins[i] = fake.batch;
		fake.batch = (struct kobjc_map_images){};
	}
}

static void every_answer_is_right(struct kunit *test)
{
	struct race *race = kunit_kzalloc(test, sizeof(*race), GFP_KERNEL);
	unsigned long table_hits = 0, rcu_hits = 0;
	struct rnd_state seeds;
	unsigned int i;

	KUNIT_ASSERT_NOT_NULL(test, race);
	set_up(race);

	prandom_seed_state(&seeds, *(const unsigned long *)test->param_value);
	for (i = 0; i < READERS; i++)
		start_racer(race, &race->readers[i], run_reader, &seeds);
	for (i = 0; i < HISTORIES; i++) {
		race->writers[i].history = i;
		start_racer(race, &race->writers[i], run_writer, &seeds);
	}

	for (i = 0; i < HISTORIES; i++)
		wait_for_completion(&race->writer_done);
	for (i = 0; i < READERS; i++) {
		kunit_release_action(test, stop_racer, &race->readers[i]);
		table_hits += race->readers[i].table_hits;
		rcu_hits += race->readers[i].rcu_hits;
	}

	kunit_info(test, "%lu hits under RCU, %lu in tables\n", rcu_hits,
		   table_hits);
	KUNIT_EXPECT_EQ(test, atomic_read(&race->wrong), 0);
	KUNIT_EXPECT_GT(test, rcu_hits, 0);
	KUNIT_EXPECT_GT(test, table_hits, 0);
}

/* More runs rather than a longer one, which would meet KUnit's time limit. */
static const void *next_seed(const void *previous, char *description)
{
	static unsigned long seed;

	seed = previous ? seed + 1 : race_seed;
	snprintf(description, KUNIT_PARAM_DESC_SIZE, "seed %lu", seed);
	return seed - race_seed < race_runs ? &seed : NULL;
}

static struct kunit_case race_cases[] = {
	KUNIT_CASE_PARAM_ATTR(every_answer_is_right, next_seed,
			      { .speed = KUNIT_SPEED_SLOW }),
	{}
};

FAKE_SUITE(race);
