// SPDX-License-Identifier: MIT
/*
 * Seeded hierarchies, with their classes and categories dealt among source files
 * in any order: which +load and callback comes when, and whose method wins.
 */

#include "modules.h"
#include "random.h"

#define SEEDS 60
#define FILES 5
#define CLASSES 8
#define CATEGORIES 8

static void *note(int number, Class cls)
{
	printf(" %d:%s", number, class_getName(cls));
	return NULL;
}

/* Each class and category needs a function of its own. */
#define DEFINE(number)                                   \
	static void *method_##number(Class cls, SEL sel) \
	{                                                \
		return note(number, cls);                \
	}
#define LIST(number) method_##number,
#define EACH(f)                                                             \
	f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) \
		f(13) f(14) f(15)

EACH(DEFINE)
static void *(*const methods[CLASSES + CATEGORIES])(Class,
						    SEL) = { EACH(LIST) };

static void note_loaded(Class cls, struct objc_category *category)
{
	printf(" %s(%s)", class_getName(cls), category ? category->name : "");
}

static char *numbered(const char *prefix, unsigned int number)
{
	char *name;

	return asprintf(&name, "%s%u", prefix, number) < 0 ? NULL : name;
}

static void add_methods(struct kobjc_method_list **list, unsigned int number,
			bool must_answer)
{
	if (below(4))
		add_method(list, "load", methods[number]);
	if (must_answer || below(2))
		add_method(list, "answer", methods[number]);
}

static void deal(struct kobjc_module **files, char **names)
{
	for (unsigned int i = 0; i < CLASSES; i++) {
		const char *parent = i && below(6) ? names[below(i)] : NULL;

		names[i] = numbered("Class", i);
		add_methods(&add_class(files[below(FILES)], names[i], parent)
				     ->isa->methods,
			    i, !parent);
	}
	for (unsigned int i = CLASSES; i < CLASSES + CATEGORIES; i++) {
		struct kobjc_module *file = files[below(FILES)];

		add_methods(&add_category(file, numbered("Category", i),
					  names[below(CLASSES)])
				     ->class_methods,
			    i, false);
	}
}

static void run_seed(long seed)
{
	struct kobjc_module *files[FILES];
	SEL answer = sel_registerName("answer");
	char *names[CLASSES];

	setvbuf(stdout, malloc(BUFSIZ), _IOLBF, BUFSIZ);
	srand48(seed);
	for (int i = 0; i < FILES; i++)
		files[i] = new_module();
	deal(files, names);

	for (int i = 0; i < FILES; i++) {
		printf("seed %ld, file %d:", seed, i);
		__objc_exec_class(files[i]);
		putchar('\n');
	}
	for (int i = 0; i < CLASSES; i++) {
		id cls = (id)objc_getClass(names[i]);

		objc_msg_lookup(cls, answer)(cls, answer);
	}
	putchar('\n');
}

int main(void)
{
	_objc_load_callback = note_loaded;
	for (long seed = 1; seed <= SEEDS; seed++)
		show_ending(run_seed(seed));
}
