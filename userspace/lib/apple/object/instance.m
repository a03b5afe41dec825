// SPDX-License-Identifier: MIT
/* Making, copying and destroying instances. */
#include <stdlib.h>
#include <string.h>

#include <objc/objc-arc.h>

#include "core/base/allocate.h"
#include "apple/send/class.h"
#include "count.h"
#include "layout.h"
#include "lifetime.h"
#include "message.h"
#include "metaclass.h"
#include "sweep.h"
#include "zombie.h"

/* @selector() cannot spell these. */
struct lazy_selector {
	const char *name;
	void *sel;
};

static struct lazy_selector cxx_construct = { .name = ".cxx_construct" };
static struct lazy_selector cxx_destruct = { .name = ".cxx_destruct" };

/* An instance on its way up, to be undone if a constructor fails or throws. */
struct construction {
	id obj;
	/* The most derived class whose ivars are complete. */
	Class built;
	bool owns_memory;
	bool finished;
};

static bool has_fact(Class cls, uint64_t fact)
{
	return cls && (kobjc_class_facts(cls) & fact);
}

static Class superclass_of(Class cls)
{
	return (Class)kobjc_class(cls)->superclass;
}

/* Calls the method if @cls itself has it. Returns its result, or else @obj. */
static id call_own(id obj, Class cls, struct lazy_selector *selector)
{
	SEL sel = __atomic_load_n(&selector->sel, __ATOMIC_RELAXED);
	IMP imp;

	if (!sel) {
		sel = sel_registerName(selector->name);
		__atomic_store_n(&selector->sel, (void *)sel, __ATOMIC_RELAXED);
	}
	imp = kobjc_find_imp(cls, sel, KOBJC_LOOKUP_OWN);
	return imp ? ((id(*)(id, SEL))imp)(obj, sel) : obj;
}

static inline void destruct_from(id obj, Class cls)
{
	for (; has_fact(cls, KOBJC_CLASS_HAS_CXX_DTOR);
	     cls = superclass_of(cls))
		call_own(obj, cls, &cxx_destruct);
}

void kobjc_forget_object(id obj)
{
	uint32_t *word = kobjc_side_word_find(obj, KOBJC_SIDE_COUNT);

	if (!kobjc_count_word_read(word))
		return;
	if (__atomic_load_n(word, __ATOMIC_RELAXED) & KOBJC_COUNT_ASSOCIATED) {
		kobjc_count_mark(obj, KOBJC_COUNT_DEALLOCATING);
		while (kobjc_release_associations(obj))
			continue;
	}
	if (__atomic_load_n(word, __ATOMIC_RELAXED) & KOBJC_COUNT_WEAK)
		kobjc_clear_weak_references(obj);
	__atomic_store_n(word, 0, __ATOMIC_RELEASE);
}

static bool construct_up_to(struct construction *construction, Class cls)
{
	if (has_fact(cls, KOBJC_CLASS_HAS_CXX_CTOR) &&
	    (!construct_up_to(construction, superclass_of(cls)) ||
	     !call_own(construction->obj, cls, &cxx_construct)))
		return false;
	construction->built = cls;
	return true;
}

static void end_construction(struct construction *construction)
{
	if (construction->finished)
		return;
	destruct_from(construction->obj, construction->built);
	kobjc_forget_object(construction->obj);
	if (construction->owns_memory)
		free(construction->obj);
}

__attribute__((noinline)) static id run_constructors(id obj, Class cls,
						     bool owns_memory)
{
	struct construction construction
		__attribute__((cleanup(end_construction))) = {
			.obj = obj,
			.owns_memory = owns_memory,
		};

	construction.finished = construct_up_to(&construction, cls);
	return construction.finished ? obj : nil;
}

static inline id construct(Class cls, uint64_t facts, void *bytes,
			   bool owns_memory)
{
	/* The memory's last object may have been freed but not destructed. */
	if (kobjc_unlikely(kobjc_count_read(bytes)))
		kobjc_forget_object(bytes);
	*(Class *)bytes = cls;
	if (kobjc_unlikely(facts & KOBJC_CLASS_HAS_CXX_CTOR))
		return run_constructors(bytes, cls, owns_memory);
	return bytes;
}

/* Roughly, with malloc()'s overhead. */
static long heap_size(uint64_t facts)
{
	return (long)kobjc_facts_size(facts) + 16;
}

id objc_constructInstance(Class cls, void *bytes)
{
	if (!cls || !bytes)
		return nil;
	kobjc_tally_object(bytes, heap_size(kobjc_class_facts(cls)));
	return construct(cls, kobjc_class_facts(cls), bytes, false);
}

static size_t instance_size(uint64_t facts)
{
	/* A root class may declare no isa, yet its instances have one. */
	return kobjc_word_aligned(kobjc_facts_size(facts)) ?: sizeof(Class);
}

id class_createInstance(Class cls, size_t extra_bytes)
{
	uint64_t facts;
	void *bytes;
	size_t size;

	if (!cls)
		return nil;
	facts = kobjc_instance_facts(cls);
	if (!facts ||
	    __builtin_add_overflow(instance_size(facts), extra_bytes, &size))
		return nil;
	bytes = kobjc_allocate_instance(size, kobjc_facts_alignment(facts));
	if (!bytes)
		return nil;
	kobjc_tally_object(bytes, heap_size(facts));
	return construct(cls, facts, bytes, true);
}

/* Initializes @cls, so that a weak load of @obj never has to under a lock. */
Class object_setClass(id obj, Class cls)
{
	if (!obj)
		return Nil;
	if (cls)
		kobjc_initialize(cls);
	if (class_isMetaClass(cls) && object_isClass(obj))
		return kobjc_set_metaclass((Class)obj, cls);
	return (Class)__atomic_exchange_n((void **)obj, cls, __ATOMIC_ACQ_REL);
}

void *object_getIndexedIvars(id obj)
{
	if (!obj)
		return NULL;
	return (char *)obj + instance_size(kobjc_class_facts(kobjc_isa(obj)));
}

/* It may have come here without a last release, by a count of its own. */
__attribute__((noinline)) static void destruct_ivars(id obj, uint64_t facts)
{
	kobjc_count_mark(obj, KOBJC_COUNT_DEALLOCATING);
	destruct_from(obj, kobjc_isa(obj));
	if (facts & KOBJC_FACT_HAS_SET_LAYOUT)
		kobjc_destroy_references(obj);
}

void *objc_destructInstance(id obj)
{
	uint64_t facts;

	if (!obj)
		return nil;
	facts = kobjc_isa(obj) ? kobjc_instance_facts(kobjc_isa(obj)) : 0;
	if (facts & (KOBJC_CLASS_HAS_CXX_DTOR | KOBJC_FACT_HAS_SET_LAYOUT))
		destruct_ivars(obj, facts);
	kobjc_forget_object(obj);
	kobjc_tally_object(obj, -heap_size(facts));
	return obj;
}

id object_dispose(id obj)
{
	objc_destructInstance(obj);
	if (kobjc_keeps_zombies() && obj && kobjc_isa(obj))
		kobjc_make_zombie(obj);
	else if (obj)
		kobjc_free_object(obj);
	return nil;
}

id object_copy(id obj, size_t extra_bytes)
{
	Class cls = obj ? kobjc_isa(obj) : Nil;
	id copy = class_createInstance(cls, extra_bytes);

	if (!copy)
		return nil;
	memcpy((void *)copy, (void *)obj,
	       instance_size(kobjc_class_facts(cls)) + extra_bytes);
	kobjc_copy_references(copy, obj);
	return copy;
}
