// SPDX-License-Identifier: MIT
/* The classes of freed objects. They need no lock, so a fork may come at any time. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/backtrace.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "core/kernel/device.h"
#include "zombie.h"

#define PREFIX "_Zombie_"
#define CHAINS 509

void lsan_ignore(const void *object) KOBJC_SANITIZER("__lsan_ignore_object");

/* Constant once it is in a chain, and never freed. */
struct zombie_class {
	struct zombie_class *next;
	const struct kobjc_zombie_abi *abi;
	/* A copy, since the original class may be disposed of or unloaded. */
	char *name;
	max_align_t cls[];
};

/* By the address of the original class. */
static struct zombie_class *chains[CHAINS];
/* NULL until there is a zombie. */
static const void *metaclass;

static void *class_of(const void *object)
{
	return *(void *const *)object;
}

bool kobjc_is_zombie_class(const void *cls)
{
	return cls &&
	       class_of(cls) == __atomic_load_n(&metaclass, __ATOMIC_RELAXED);
}

static const char *original_name(const struct zombie_class *zombie)
{
	return zombie->name + strlen(PREFIX);
}

static struct zombie_class *first_of(struct zombie_class **chain)
{
	struct zombie_class *first = __atomic_load_n(chain, __ATOMIC_ACQUIRE);

	kobjc_happens_after(chain);
	return first;
}

/* Slow, but the first word of @object may be anything. */
static const struct zombie_class *zombie_class_of(const void *object)
{
	for (size_t i = 0; i < CHAINS; i++)
		for (struct zombie_class *zombie = first_of(&chains[i]); zombie;
		     zombie = zombie->next)
			if (zombie->cls == class_of(object))
				return zombie;
	return NULL;
}

/* Two threads may each add a class of the same name, which does no harm. */
static void add(struct zombie_class **chain, struct zombie_class *zombie)
{
	kobjc_happens_before(chain);
	while (!__atomic_compare_exchange_n(chain, &zombie->next, zombie, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		continue;
}

static struct zombie_class *new_class(const char *original,
				      const struct kobjc_zombie_abi *abi)
{
	struct zombie_class *zombie =
		kobjc_must(calloc(1, sizeof(*zombie) + abi->class_size));

	if (asprintf(&zombie->name, PREFIX "%s", original) < 0)
		kobjc_fatal("out of memory");
	zombie->abi = abi;
	__atomic_store_n(&metaclass, abi->metaclass, __ATOMIC_RELAXED);
	abi->init_class(zombie->cls, zombie->name);
	return zombie;
}

static void refuse_second_free(const void *object, const void *return_address)
{
	const struct zombie_class *zombie = zombie_class_of(object);

	if (!zombie)
		return;
	kobjc_report("instance %p of %s is freed twice", object,
		     original_name(zombie));
	kobjc_report_backtrace(return_address);
	abort();
}

void kobjc_zombify(void *object, const struct kobjc_zombie_abi *abi)
{
	struct zombie_class **chain =
		&chains[(uintptr_t)class_of(object) % CHAINS];
	const char *name = kobjc_front_end.class_name(class_of(object));
	struct zombie_class *zombie = first_of(chain);

	while (zombie && strcmp(original_name(zombie), name) != 0)
		zombie = zombie->next;
	if (!zombie) {
		refuse_second_free(object, __builtin_return_address(0));
		zombie = new_class(name, abi);
		add(chain, zombie);
	}
	__atomic_store_n((void **)object, zombie->cls, __ATOMIC_RELEASE);
	if (lsan_ignore)
		lsan_ignore(object);
}

static void report_message(const void *receiver, const void *sel)
{
	const struct zombie_class *zombie = zombie_class_of(receiver);

	/* A program can also get at the method through the class alone. */
	if (!zombie)
		kobjc_report("the class of a freed instance is used");
	else
		kobjc_report("-[%s %s]: message sent to freed instance %p",
			     original_name(zombie),
			     zombie->abi->selector_name(sel), receiver);
}

void kobjc_zombie_method(void *first, void *second, void *third)
{
	/* The address of a returned structure may come before the receiver. */
	if (zombie_class_of(first))
		report_message(first, second);
	else
		report_message(second, third);
	kobjc_report_backtrace(__builtin_return_address(0));
	abort();
}
