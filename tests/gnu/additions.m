// SPDX-License-Identifier: MIT
/*
 * Methods that are added in runs, as a framework copies them from class to class.
 * Until a class has a table they wait in a queue, which nothing may give away.
 */

#include "random.h"
#include "root.h"

#define ROUNDS 60
#define STEPS 12
#define DEPTH 3
#define SELECTORS 48
#define LONGEST_RUN 40

#define ANSWER(name)                              \
	static const char *name(id self, SEL sel) \
	{                                         \
		return #name;                     \
	}

ANSWER(red)
ANSWER(green)
ANSWER(blue)
ANSWER(white)

static const IMP imps[] = { AS_IMP(red), AS_IMP(green), AS_IMP(blue),
			    AS_IMP(white) };

static IMP any_imp(void)
{
	return imps[below(COUNT(imps))];
}

static SEL selector(unsigned int number)
{
	char name[16];

	snprintf(name, sizeof(name), "method%u", number % SELECTORS);
	return sel_registerName(name);
}

static void add_run(Class cls)
{
	unsigned int first = below(SELECTORS), count = below(LONGEST_RUN);

	for (unsigned int i = 0; i < count; i++)
		printf("%d", class_addMethod(cls, selector(first + i),
					     any_imp(), "r*@:"));
	puts("");
}

static void send_all(Class cls)
{
	id object = class_createInstance(cls, 0);

	for (unsigned int i = 0; i < SELECTORS; i++)
		printf(" %s", class_respondsToSelector(cls, selector(i)) ?
				      ask(object, selector(i)) :
				      "-");
	puts("");
	object_dispose(object);
}

static void change_one(Class cls)
{
	unsigned int count;
	Method *methods = class_copyMethodList(cls, &count);

	show(count);
	if (count) {
		Method method = methods[below(count)];

		show_text(sel_getName(method_getName(method)));
		method_setImplementation(method, any_imp());
	}
	free((void *)methods);
}

static void play_round(int round)
{
	Class chain[DEPTH];
	char name[32];

	for (int i = 0; i < DEPTH; i++) {
		snprintf(name, sizeof(name), "Round%dClass%d", round, i);
		chain[i] = objc_allocateClassPair(
			i ? chain[i - 1] : CLASS(Root), name, 0);
		add_run(chain[i]);
		objc_registerClassPair(chain[i]);
	}
	for (int step = 0; step < STEPS; step++) {
		unsigned int choice = below(5);

		/* GCC's library can keep a superclass's change from a subclass. */
		if (choice == 0)
			change_one(chain[DEPTH - 1]);
		else if (choice == 1)
			send_all(chain[below(DEPTH)]);
		else
			add_run(chain[below(DEPTH)]);
	}
	send_all(chain[DEPTH - 1]);
}

int main(void)
{
	for (int round = 0; round < ROUNDS; round++)
		play_round(round);
}
