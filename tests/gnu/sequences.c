// SPDX-License-Identifier: MIT
/*
 * Seeded sequences of source files, a bundle, changes and questions. Each step runs
 * on one of several threads, and now and then all threads send at once.
 */

#include <dlfcn.h>
#include <pthread.h>

#include "modules.h"
#include "random.h"

#define SEEDS 12
#define STEPS 250
#define MAX_CLASSES 40
#define SELECTORS 10
#define THREADS 3

Class objc_allocateClassPair(Class superclass, const char *name, size_t extra);
void objc_registerClassPair(Class cls);
Class class_getSuperclass(Class cls);
BOOL class_addMethod(Class cls, SEL sel, IMP imp, const char *types);
BOOL class_respondsToSelector(Class cls, SEL sel);
Method class_getInstanceMethod(Class cls, SEL sel);
Method *class_copyMethodList(Class cls, unsigned int *count);
IMP method_getImplementation(Method method);
IMP method_setImplementation(Method method, IMP imp);
SEL sel_registerTypedName(const char *name, const char *types);
SEL *sel_copyTypedSelectorList(const char *name, unsigned int *count);
const char *sel_getName(SEL sel);

/* The bundle extends this class. */
char __objc_class_name_Root;

static const char *const names[SELECTORS] = { "a", "b", "c", "d", "e",
					      "f", "g", "h", "i", "j" };
static Class classes[MAX_CLASSES];
static bool has_subclass[MAX_CLASSES], has_category[MAX_CLASSES + 1];
static unsigned int class_count, initializations;
static bool is_racing;

#define DEFINE(number)                    \
	static long answer_##number(void) \
	{                                 \
		return number;            \
	}
DEFINE(1)
DEFINE(2)
DEFINE(3)
DEFINE(4)

static void *any_imp(void)
{
	void *const imps[] = { (void *)answer_1, (void *)answer_2,
			       (void *)answer_3, (void *)answer_4 };

	return imps[below(COUNT(imps))];
}

/* GCC's library calls a function as a +load only once. */
#define DEFINE_LOAD(number)                                         \
	static void load_##number(Class cls)                        \
	{                                                           \
		printf(" +load %s %d", class_getName(cls), number); \
	}
#define LIST_LOAD(number) load_##number,
#define EIGHT(f, tens)                                                    \
	f(tens##0) f(tens##1) f(tens##2) f(tens##3) f(tens##4) f(tens##5) \
		f(tens##6) f(tens##7)
#define EACH_LOAD(f) EIGHT(f, 1) EIGHT(f, 2) EIGHT(f, 3) EIGHT(f, 4)

EACH_LOAD(DEFINE_LOAD)

static void (*const loads[])(Class cls) = { EACH_LOAD(LIST_LOAD) };
static size_t loads_used;

/* Only one runs at a time, so this needs no lock. */
static void note_initialize(Class cls)
{
	initializations++;
	if (!is_racing)
		printf(" +initialize %s", class_getName(cls));
}

static char *class_name(unsigned int number)
{
	char *name;

	return asprintf(&name, "Class%u", number) < 0 ? NULL : name;
}

static SEL any_selector(void)
{
	return sel_registerName(names[below(SELECTORS)]);
}

/* A class or its metaclass. */
static Class any_half(unsigned int number)
{
	return below(3) ? classes[number] : classes[number]->isa;
}

static long call(IMP imp)
{
	return ((long (*)(void))(void *)imp)();
}

static long answer_of(Class half, SEL sel)
{
	struct objc_object receiver = { half };

	return class_respondsToSelector(half, sel) ?
		       call(objc_msg_lookup(&receiver, sel)) :
		       0;
}

static void fill_lists(struct kobjc_method_list **instance_methods,
		       struct kobjc_method_list **class_methods)
{
	unsigned int first = below(SELECTORS - 1);

	for (unsigned int i = below(3); i; i--)
		add_method(instance_methods, names[first + i - 1], any_imp());
	if (!below(3) && loads_used < COUNT(loads))
		add_method(class_methods, "load", (void *)loads[loads_used++]);
	if (below(2))
		add_method(class_methods, names[below(SELECTORS)], any_imp());
}

static const char *choose_superclass(void)
{
	unsigned int number = below(class_count);

	has_subclass[number] = true;
	return class_name(number);
}

/* A category may be for a class that has yet to come. */
static void load_file(void)
{
	struct kobjc_module *module = new_module();

	for (unsigned int i = below(3); i && class_count < MAX_CLASSES; i--) {
		Class cls =
			add_class(module, class_name(class_count),
				  class_count ? choose_superclass() : "Root");

		fill_lists(&cls->methods, &cls->isa->methods);
		if (!cls->isa->methods ||
		    (cls->isa->methods->count < 2 && below(2)))
			add_method(&cls->isa->methods, "initialize",
				   (void *)note_initialize);
		classes[class_count++] = cls;
	}
	for (unsigned int i = below(3); i; i--) {
		unsigned int number = below(class_count + 1);
		struct objc_category *category =
			add_category(module, "More", class_name(number));

		has_category[number] = true;
		fill_lists(&category->instance_methods,
			   &category->class_methods);
	}
	__objc_exec_class(module);
}

static void make_class(void)
{
	char *name;

	/* GCC's library would attach the category only with the next file. */
	if (class_count == MAX_CLASSES || has_category[class_count])
		return;
	name = class_name(class_count);
	classes[class_count] = objc_allocateClassPair(
		objc_getClass(choose_superclass()), name, 0);
	class_addMethod(classes[class_count], any_selector(), (IMP)any_imp(),
			"l@:");
	objc_registerClassPair(classes[class_count++]);
}

static void add_a_method(void)
{
	Class half = any_half(below(class_count));
	SEL sel = any_selector();

	printf(" added %d", class_addMethod(half, sel, (IMP)any_imp(), "l@:"));
}

/* GCC's library can keep a superclass's change from a subclass. */
static void change_a_method(void)
{
	unsigned int number = below(class_count), count;
	Method *methods = class_copyMethodList(classes[number], &count);

	printf(" %u methods", count);
	if (count && !has_subclass[number]) {
		Method method = methods[below(count)];

		printf(" was %ld",
		       call(method_setImplementation(method, (IMP)any_imp())));
	}
	free((void *)methods);
}

static void ask(void)
{
	Class half = any_half(below(class_count));
	SEL sel = any_selector();
	Method method = class_getInstanceMethod(half, sel);

	printf(" %s < %s %s:", class_getName(half),
	       class_getName(class_getSuperclass(half)), sel_getName(sel));
	printf(" %ld", method ? call(method_getImplementation(method)) : 0);
	printf(" %ld", answer_of(half, sel));
}

static void compare_types(void)
{
	static const char *const types[] = { "v24@0:8^v16",  "v24@0:8^rv16",
					     "Vv20@0:4^v8",  "v24@0:8r*16",
					     "v24@0:8*16",   "v24@0:8[2i]16",
					     "v24@0:8[3i]16" };
	SEL first = sel_registerTypedName("typed:", types[below(COUNT(types))]);
	SEL second =
		sel_registerTypedName("typed:", types[below(COUNT(types))]);
	unsigned int count;

	free((void *)sel_copyTypedSelectorList("typed:", &count));
	printf(" same %d of %u", first == second, count);
}

static void open_bundle(void)
{
	if (!below(8))
		printf(" opened %d", !!dlopen("libinner.so", RTLD_NOW));
}

static void *sum_answers(void *first)
{
	unsigned long sum = 0;

	for (unsigned int i = 0; i < class_count; i++) {
		unsigned int number = ((uintptr_t)first + i) % class_count;

		for (unsigned long j = 0; j < SELECTORS; j++)
			sum += (j + 1) * (number + 1) *
			       answer_of(classes[number],
					 sel_registerName(names[j]));
	}
	return (void *)sum;
}

static void race(void)
{
	pthread_t threads[THREADS];
	void *sum;

	if (below(4))
		return;
	is_racing = true;
	for (uintptr_t i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, sum_answers, (void *)(i * 7));
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &sum);
		printf(" sum %lu", (unsigned long)sum);
	}
	is_racing = false;
	printf(" after %u", initializations);
}

static void *run_step(void *unused)
{
	static void (*const steps[])(
		void) = { load_file,	load_file,    make_class,
			  add_a_method, add_a_method, change_a_method,
			  ask,		ask,	      ask,
			  ask,		ask,	      compare_types,
			  open_bundle,	race };

	steps[class_count ? below(COUNT(steps)) : 0]();
	putchar('\n');
	return NULL;
}

static void run_seed(long seed)
{
	struct kobjc_module *module = new_module();
	pthread_t thread;

	add_class(module, "Root", NULL);
	__objc_exec_class(module);
	setvbuf(stdout, malloc(BUFSIZ), _IOFBF, BUFSIZ);
	srand48(seed);
	for (int i = 0; i < STEPS; i++) {
		printf("seed %ld, step %d:", seed, i);
		if (below(8)) {
			run_step(NULL);
			continue;
		}
		pthread_create(&thread, NULL, run_step, NULL);
		pthread_join(thread, NULL);
	}
}

/* An argument says how many seeds to try. */
int main(int argc, char **argv)
{
	for (long seed = 1; seed <= (argc > 1 ? atol(argv[1]) : SEEDS); seed++)
		show_ending(run_seed(seed));
}
