/* SPDX-License-Identifier: MIT */
/*
 * A fuzzer of /dev/kobjc. An input is a list of steps that runs on a new
 * runtime. A step names a request, and has a seed for every choice that goes
 * into building it. Most choices are sound, so that requests get far; a few are
 * spoiled.
 */
#ifndef KOBJC_FUZZ_H
#define KOBJC_FUZZ_H

#include <err.h>
#include <errno.h>
#include <linux/kobjc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define PAGE 4096
#define EXIT_TROUBLE 2

/* For system calls that are not under test. */
#define MUST(result) must((long)(result), #result)

static inline long must(long result, const char *what)
{
	if (result == -1)
		err(EXIT_TROUBLE, "%s", what);
	return result;
}

static inline uint64_t address_of(const void *pointer)
{
	return (uintptr_t)pointer;
}

/* The output function of SplitMix64. */
static inline uint64_t mix(uint64_t value)
{
	value += 0x9e3779b97f4a7c15;
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

/* main.c */

/* Do without KCOV, userfaultfd and fault injection. */
extern bool plain;
extern bool verbose;

unsigned int next_case(void);

/* input.c: inputs, their text and their mutation */

#define MAX_STEPS 64
#define MAX_FLIPS 3

struct step {
	unsigned int kind;
	uint32_t seed;
	/* The choices that go another way, counted from one. */
	unsigned int flips[MAX_FLIPS];
	/* How many choices it made when it last ran. */
	unsigned int choices;
};

struct input {
	/* For the runtime's settings. */
	uint32_t seed;
	unsigned int count;
	struct step steps[MAX_STEPS];
};

void seed_inputs(uint64_t seed);
void next_input(struct input *input);
unsigned int keep_input(const struct input *input);
void remove_step(struct input *input, unsigned int index);
void print_input(FILE *file, const struct input *input);
void load_input(const char *path, struct input *input);

/* choice.c: the choices of the step that is being built */

#define ONE_OF(array) ((array)[choose(ARRAY_SIZE(array))])

void begin_choices(struct step *step);
uint32_t choose(uint32_t count);
bool one_in(uint32_t count);
bool spoil(void);
uint32_t wild_count(void);
uint64_t wild_word(void);

/* memory.c: all that the kernel is given pointers to */

#define ARENA 0x2100000000
#define SHORT_NAMES 96
/* The first names are the kernel's own selectors. */
#define KERNEL_NAMES 4

enum actor { MAIN_THREAD, OTHER_THREAD, ACTORS };

/* Whether the input has given the kernel an address that may fault. */
extern bool memory_is_spoiled;

void map_memory(void);
void reset_memory(void);
void begin_placing(void);
uint64_t bad_address(void);
bool is_unreadable(uint64_t address, size_t size);
uint64_t place_soundly(const void *data, size_t size);
uint64_t place(const void *data, size_t size);
uint64_t place_at_edge(const void *data, size_t size);
uint64_t place_in_trap(const void *data, size_t size);
uint64_t make_room(size_t size);
bool room_has_overflowed(void);
void *request_page(enum actor actor);
uint64_t short_name(unsigned int number);
uint64_t long_name(unsigned int length);
uint64_t unterminated_name(int *error);
uint64_t choose_name(unsigned int first, unsigned int count, int *error);
bool settle_memory(void);

/* trap.c: a page that runs a function while the kernel waits for it */

void watch_page(void *page, const void *contents, void (*on_fault)(void));

/* coverage.c: what is new about a request */

struct recorder {
	int fd;
	uint64_t *trace;
};

struct coverage {
	unsigned long blocks;
	unsigned long features;
};

extern struct coverage coverage;

void open_recorder(struct recorder *recorder);
void switch_recorder(struct recorder *recorder, bool on);
void clear_recorder(struct recorder *recorder);
void note_trace(struct recorder *recorder, unsigned int context);
void note_feature(uint64_t feature);

/* call.c: the threads that send requests */

#define ANY_ERROR (-1)

/* The sorts of bad input that a run accounts for. */
enum hazard {
	NO_HAZARD,
	BAD_POINTER,
	ARENA_POINTER,
	CHANGING_MEMORY,
	HUGE_COUNT,
	CYCLE,
	UNTERMINATED_NAME,
	UNASKED_REPORT,
	STOLEN_REPORT,
	HAZARDS,
};

struct call {
	const struct kind *kind;
	enum actor actor;
	int fd;
	unsigned int command;
	union kobjc_request request;
	/* Where the kernel finds the request. */
	uint64_t argument;
	/* Which allocation or user copy is made to fail, or zero. */
	unsigned int fail_nth;
	/* The errno that it has to give, ANY_ERROR, or zero if unknown. */
	int wanted;
	/* The limit that an E2BIG has to name, or zero if unknown. */
	enum kobjc_limit wanted_limit;
	enum hazard hazard;

	int result;
	int error;
	union kobjc_request reply;
	/* Its memory changed while the kernel had it. */
	bool disturbed;
};

void start_actors(void);
pid_t thread_id(enum actor actor);
void make_call(struct call *call);
void end_wait(void);
void replace_other_thread(void);
void write_setting(const char *path, const char *value);

/* view.c: a runtime as KOBJC_IOC_INSPECT shows it */

#define MAX_VIEWED 1024
#define VIEW_BYTES (16 << 20)

struct records {
	const char *start;
	const char *end;
};

struct view {
	struct records runtime;
	unsigned int class_count;
	const struct kobjc_class_record *classes[MAX_VIEWED];
	/* In a deep view: each class, followed by its metaclass. */
	unsigned int half_count;
	struct records halves[2 * MAX_VIEWED];
	size_t used;
	_Alignas(uint64_t) char bytes[VIEW_BYTES];
};

#define for_each_record(record, records)             \
	for (const struct kobjc_record *(record) =   \
		     (const void *)(records).start;  \
	     (const char *)(record) < (records).end; \
	     (record) =                              \
		     (const void *)((const char *)(record) + (record)->size))

static inline const char *text_of(const struct kobjc_record *record)
{
	return (const char *)record + record->text;
}

void take_view(struct view *view, int fd, bool deep);
bool has_waiter(int fd);
const struct kobjc_class_record *find_class(const struct view *view,
					    uint64_t address);
const struct records *find_half(const struct view *view, uint64_t address);

/* check.c: what has to hold */

/* The first thing that the running input has found wrong, or "". */
extern char finding[512];

__attribute__((format(printf, 2, 3))) bool check(bool holds, const char *format,
						 ...);
void check_errno(const struct call *call);
void check_view(const struct view *view);
void check_same(const struct view *before, const struct view *after,
		bool initialize_too);
void check_answer(const struct view *view, const struct call *call);

/* runtime.c: the runtime under test */

#define MISS_IMP 0xa0
#define FORWARD_IMP 0xb0
#define NOP_IMP 0xc0
#define MAX_REMEMBERED 64

struct descriptor {
	int fd;
	uint64_t cookie;
};

/* The latest of some things that later requests may name. */
struct pool {
	unsigned int count;
	uint64_t items[MAX_REMEMBERED];
};

struct runtime {
	struct descriptor own;
	/* The latest clone, until it is adopted. */
	struct descriptor clone;
	/* What the last adoption left behind, or -1. */
	int parent;
	/* A file descriptor that has no runtime. */
	int blank;
	uint64_t arena_size;
	/* As it was after the last step. */
	const struct view *view;
	struct pool selectors;
	struct pool methods;
	/* The culprit of the last EAGAIN, until that is acknowledged. */
	uint64_t sliding;
	/* False only where the thread surely has no +load to report. */
	bool loading[ACTORS];
};

extern struct runtime runtime;

int open_device(void);
void open_runtime(void);
void measure_arena(void);
void switch_to_clone(void);
void close_runtime(void);
bool is_witness(uint64_t address);
void check_witness(void);
void remember(struct pool *pool, uint64_t item);

/* fork.c: the other side of a fork */

void build_clone(struct call *call);
void finish_clone(const struct call *call);
void build_adopt(struct call *call);
void finish_adopt(const struct call *call);
void check_other_side(void);

/* trace.c: a trace of the runtime */

void build_trace(struct call *call);
void finish_trace(const struct call *call);
void check_trace(const struct view *view);
void close_trace(void);

/* reclaim.c: a file descriptor from the arena's mapping */

extern struct kobjc_reclaim mailbox;

void reclaim_descriptor(struct call *call);

/* arguments.c: values for the fields of requests */

void must_fail(struct call *call);
void must_give(struct call *call, int error);
void must_refuse(struct call *call, enum hazard hazard, int error);
uint32_t choose_reserved(struct call *call);
uint64_t choose_class(void);
uint64_t choose_half(void);
uint64_t choose_class_with(uint32_t flags);
uint64_t choose_new_class(void);
uint64_t metaclass_for(uint64_t cls);
uint64_t choose_class_name(int *error);
uint64_t choose_image(bool mapped);
uint64_t choose_selector(void);
uint64_t choose_method(void);
uint64_t choose_imp(void);
void choose_lists(struct kobjc_lists_desc *lists);

/* images.c and planted.c */

void build_map_images(struct call *call);
void build_planted_fault(struct call *call);

/* envelope.c: what is wrong with a request as a whole */

void deliver(struct call *call);

/* requests.c: the kinds of step */

struct kind {
	const char *name;
	/* Zero for a step that is not a request. */
	unsigned int command;
	unsigned int size;
	unsigned int weight;
	void (*build)(struct call *call);
	/* Learns from the reply, whether it is a success or not. May be NULL. */
	void (*finish)(const struct call *call);
};

extern const struct kind kinds[];
extern const unsigned int kind_count;

/* execute.c */

bool execute(struct input *input);

/* tally.c */

void count_outcome(const struct call *call);
void print_outcomes(void);

static inline int count_offers(const struct kobjc_lookup *reply)
{
	int count = 0;

	while (count < KOBJC_MAX_OFFERS && reply->offers[count].cls)
		count++;
	return count;
}

#endif /* KOBJC_FUZZ_H */
