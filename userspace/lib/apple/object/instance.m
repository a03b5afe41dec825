// SPDX-License-Identifier: MIT
/* Making, copying and destroying instances. */
#include <stdlib.h>
#include <string.h>

#include <objc/objc-arc.h>

#include "core/base/allocate.h"
#include "apple/send/class.h"
#include "core/base/report.h"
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
static inline id call_own(id obj, Class cls, struct lazy_selector *selector)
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

__attribute__((noinline)) static void forget_extras(id obj,
						    const uint32_t *word)
{
	kobjc_count_mark(obj, KOBJC_COUNT_DEALLOCATING);
	if (__atomic_load_n(word, __ATOMIC_RELAXED) & KOBJC_COUNT_ASSOCIATED)
		while (kobjc_release_associations(obj))
			continue;
	if (__atomic_load_n(word, __ATOMIC_RELAXED) & KOBJC_COUNT_WEAK)
		kobjc_clear_weak_references(obj);
}

void kobjc_forget_object(id obj)
{
	uint32_t *word = kobjc_count_word_find(obj);
	uint32_t seen = kobjc_count_word_read(word);

	if (kobjc_unlikely(seen & (KOBJC_COUNT_ASSOCIATED | KOBJC_COUNT_WEAK)))
		forget_extras(obj, word);
	if (seen)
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
		kobjc_heap_free(construction->obj);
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

/* For memory whose count may be in the side table. */
static id construct_elsewhere(Class cls, uint64_t facts, void *bytes,
			      bool owns_memory)
{
	if (!kobjc_has_header(bytes))
		kobjc_tally_object(bytes, heap_size(facts));
	/* The memory's last object may have been freed but not destructed. */
	kobjc_forget_object(bytes);
	return construct(cls, facts, bytes, owns_memory);
}

id objc_constructInstance(Class cls, void *bytes)
{
	if (!cls || !bytes)
		return nil;
	kobjc_note_nested(bytes);
	return construct_elsewhere(cls, kobjc_class_facts(cls), bytes, false);
}

id class_createInstance(Class cls, size_t extra_bytes)
{
	uint64_t facts;
	void *bytes;
	size_t size;

	if (!cls)
		return nil;
	facts = kobjc_instance_facts(cls);
	if (!facts || __builtin_add_overflow(kobjc_instance_size(facts),
					     extra_bytes, &size))
		return nil;
	bytes = kobjc_allocate_instance(size, kobjc_facts_alignment(facts));
	return bytes ? construct_elsewhere(cls, facts, bytes, true) : nil;
}

static inline id construct_in_cell(Class cls, uint64_t facts, char *cell,
				   size_t size)
{
	/* The fence keeps this from becoming a call, which would take longer. */
	for (size_t at = sizeof(Class); at + KOBJC_CELL_STEP < size;
	     at += KOBJC_CELL_STEP) {
		memset(cell + at, 0, KOBJC_CELL_STEP);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	}
	return construct(cls, facts, cell, true);
}

__attribute__((noinline)) static id create_any_instance(Class cls,
							size_t extra_bytes)
{
	uint64_t facts = cls && extra_bytes < KOBJC_MAX_CELL ?
				 kobjc_instance_facts(cls) :
				 0;
	size_t size = kobjc_cell_size(kobjc_instance_size(facts) + extra_bytes,
				      kobjc_facts_alignment(facts));
	char *cell = facts ? kobjc_heap_alloc(size) : NULL;

	return cell ? construct_in_cell(cls, facts, cell, size) :
		      class_createInstance(cls, extra_bytes);
}

id _objc_create_instance(Class cls, size_t extra_bytes)
{
	uint64_t facts = cls && !extra_bytes ?
				 __atomic_load_n(&kobjc_class(cls)->facts,
						 __ATOMIC_ACQUIRE) :
				 0;
	size_t size = ((facts & KOBJC_FACT_CELL) >> KOBJC_FACT_CELL_SHIFT) *
		      KOBJC_CELL_STEP;
	char *cell = kobjc_heap_take(size);

	return kobjc_likely(cell) ? construct_in_cell(cls, facts, cell, size) :
				    create_any_instance(cls, extra_bytes);
}

/* Initializes @cls, so that a weak load of @obj never has to under a lock. */
Class object_setClass(id obj, Class cls)
{
	if (!obj || kobjc_is_tagged(obj))
		return object_getClass(obj);
	kobjc_note_nested(obj);
	if (cls)
		kobjc_initialize(cls);
	if (class_isMetaClass(cls) && object_isClass(obj))
		return kobjc_set_metaclass((Class)obj, cls);
	return (Class)__atomic_exchange_n((void **)obj, cls, __ATOMIC_ACQ_REL);
}

void *object_getIndexedIvars(id obj)
{
	if (!obj || kobjc_is_tagged(obj))
		return NULL;
	return (char *)obj +
	       kobjc_instance_size(kobjc_class_facts(kobjc_isa(obj)));
}

static inline void destruct_ivars(id obj, Class cls, uint64_t facts)
{
	if (facts & KOBJC_CLASS_HAS_CXX_DTOR)
		destruct_from(obj, cls);
	if (kobjc_unlikely(facts & KOBJC_FACT_HAS_SET_LAYOUT))
		kobjc_destroy_references(obj);
}

void *objc_destructInstance(id obj)
{
	uint64_t facts;
	Class cls;

	if (!obj || kobjc_is_tagged(obj))
		return obj;
	cls = kobjc_isa(obj);
	facts = cls ? kobjc_instance_facts(cls) : 0;
	/* It may have come here without a last release, by a count of its own. */
	if (facts & (KOBJC_CLASS_HAS_CXX_DTOR | KOBJC_FACT_HAS_SET_LAYOUT))
		kobjc_count_mark(obj, KOBJC_COUNT_DEALLOCATING);
	destruct_ivars(obj, cls, facts);
	kobjc_forget_object(obj);
	if (!kobjc_has_header(obj))
		kobjc_tally_object(obj, -heap_size(facts));
	return obj;
}

__attribute__((noinline)) static void dispose_any_object(id obj)
{
	if (!obj || kobjc_is_tagged(obj))
		return;
	/* Freeing it again would corrupt the heap, and nothing else would say so. */
	if (!kobjc_isa(obj) && kobjc_in_heap(obj))
		kobjc_fatal("object %p has been freed already", (void *)obj);
	objc_destructInstance(obj);
	if (kobjc_keeps_zombies() && kobjc_isa(obj))
		kobjc_make_zombie(obj);
	else
		kobjc_heap_free(obj);
}

/* Most objects are in the heap, and have had their last release. */
id object_dispose(id obj)
{
	const uint32_t *count = &kobjc_header_of(obj)->count;
	Class cls = kobjc_in_heap(obj) ? kobjc_stored_isa(obj) : Nil;

	if (kobjc_unlikely(!cls || kobjc_keeps_zombies() ||
			   !(__atomic_load_n(count, __ATOMIC_RELAXED) &
			     KOBJC_COUNT_DEALLOCATING))) {
		dispose_any_object(obj);
		return nil;
	}
	destruct_ivars(obj, cls, kobjc_instance_facts(cls));
	if (__atomic_load_n(count, __ATOMIC_RELAXED) &
	    (KOBJC_COUNT_ASSOCIATED | KOBJC_COUNT_WEAK))
		forget_extras(obj, count);
	kobjc_heap_put(obj);
	return nil;
}

id object_copy(id obj, size_t extra_bytes)
{
	id copy;

	if (!obj || kobjc_is_tagged(obj))
		return obj;
	copy = class_createInstance(kobjc_isa(obj), extra_bytes);
	if (!copy)
		return nil;
	memcpy((void *)copy, (void *)obj,
	       kobjc_instance_size(kobjc_class_facts(kobjc_isa(obj))) +
		       extra_bytes);
	kobjc_copy_references(copy, obj);
	return copy;
}
