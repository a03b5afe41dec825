// SPDX-License-Identifier: MIT
/* The classes of freed objects. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/dict.h"
#include "core/base/lock.h"
#include "core/base/report.h"
#include "core/base/sanitizer.h"
#include "core/kernel/backtrace.h"
#include "core/kernel/device.h"
#include "core/kernel/request.h"
#include "zombie.h"

#define PREFIX "_Zombie_"

void lsan_ignore(const void *object) KOBJC_SANITIZER("__lsan_ignore_object");

/* Constant once it is in the dicts, and never freed. */
struct zombie_class {
	const struct kobjc_zombie_abi *abi;
	/* A copy, since the original class may be disposed of or unloaded. */
	char *name;
	max_align_t cls[];
};

/* Written under kobjc_tree_lock. */
static struct kobjc_dict by_original_name = { .flags = KOBJC_DICT_OF_NAMES };
static struct kobjc_dict by_address = { .flags = KOBJC_DICT_SHARED };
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

/* The first word of @object may be anything. */
static const struct zombie_class *zombie_class_of(const void *object)
{
	return kobjc_dict_get(&by_address, class_of(object));
}

/* Two threads may each add a class of the same name, which does no harm. */
static struct zombie_class *add_class(const char *original,
				      const struct kobjc_zombie_abi *abi)
{
	struct zombie_class *zombie =
		kobjc_must(calloc(1, sizeof(*zombie) + abi->class_size));

	if (asprintf(&zombie->name, PREFIX "%s", original) < 0)
		kobjc_fatal("out of memory");
	zombie->abi = abi;
	__atomic_store_n(&metaclass, abi->metaclass, __ATOMIC_RELAXED);
	abi->init_class(zombie->cls, zombie->name);

	KOBJC_HOLD(kobjc_tree_lock);
	kobjc_dict_set(&by_address, zombie->cls, zombie);
	kobjc_dict_set(&by_original_name, original_name(zombie), zombie);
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
	const char *name = kobjc_front_end.class_name(class_of(object));
	struct zombie_class *zombie = kobjc_dict_get(&by_original_name, name);

	if (!zombie) {
		refuse_second_free(object, __builtin_return_address(0));
		zombie = add_class(name, abi);
	}
	__atomic_store_n((void **)object, zombie->cls, __ATOMIC_RELEASE);
	if (lsan_ignore)
		lsan_ignore(object);
}

/* Repeats the send to the original class, which is how "kobjc trace" learns of it. */
static void tell_tracer(const char *class_name, const char *selector_name)
{
	struct kobjc_get_class cls = { .header.flags = KOBJC_GET_CLASS_BY_NAME,
				       .subject = kobjc_address(class_name) };
	struct kobjc_get_selector sel = { .name = kobjc_address(
						  selector_name) };
	struct kobjc_lookup lookup = { .header.flags =
					       KOBJC_LOOKUP_INITIALIZE };

	if (kobjc_request(GET_CLASS, &cls) || kobjc_request(GET_SELECTOR, &sel))
		return;
	lookup.cls = cls.info.cls;
	lookup.selector = sel.selector;
	kobjc_request(LOOKUP, &lookup);
}

static void report_message(const void *receiver, const void *sel)
{
	const struct zombie_class *zombie = zombie_class_of(receiver);

	/* A program can also get at the method through the class alone. */
	if (!zombie) {
		kobjc_report("the class of a freed instance is used");
		return;
	}
	kobjc_report("-[%s %s]: message sent to freed instance %p",
		     original_name(zombie), zombie->abi->selector_name(sel),
		     receiver);
	tell_tracer(original_name(zombie), zombie->abi->selector_name(sel));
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
