// SPDX-License-Identifier: MIT
/* What a class is, and what class an object is. */

#include <stdlib.h>

#include "class.h"
#include "kernel/gate.h"
#include "kernel/report.h"
#include "kernel/request.h"
#include "lookup.h"
#include "reflect/storage.h"
#include "send.h"

/* The flags that cannot change once a class is realized. */
#define FACT_FLAGS                                                            \
	(KOBJC_CLASS_REALIZED | KOBJC_CLASS_META | KOBJC_CLASS_HAS_CXX_CTOR | \
	 KOBJC_CLASS_HAS_CXX_DTOR | KOBJC_CLASS_FORBIDS_ASSOCIATIONS)

/* Most lists fit, and so cost one request. */
#define FIRST_LIST_ROOM 64

static uint64_t make_facts(uint32_t flags, uint32_t instance_size)
{
	return (uint64_t)instance_size << KOBJC_FACTS_SIZE_SHIFT |
	       (flags & FACT_FLAGS);
}

/* The kernel does not know the size of a pair under construction. */
void kobjc_class_learn(const struct kobjc_class_info *info)
{
	Class cls = kobjc_pointer(info->cls);
	uint32_t size = info->instance_size;
	uint64_t none = 0;

	if (__atomic_load_n(&cls->facts, __ATOMIC_RELAXED))
		return;
	if (info->flags & KOBJC_CLASS_META)
		size = cls->ro->instance_size;
	__atomic_compare_exchange_n(&cls->facts, &none,
				    make_facts(info->flags, size), false,
				    __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

static struct kobjc_get_class describe(Class cls)
{
	struct kobjc_get_class request = { .subject = kobjc_address(cls) };

	kobjc_request_or_die(GET_CLASS, &request, "realize a class");
	return request;
}

uint64_t kobjc_class_fetch_facts(Class cls)
{
	struct kobjc_get_class reply = describe(cls);

	kobjc_class_learn(&reply.info);
	return __atomic_load_n(&cls->facts, __ATOMIC_ACQUIRE);
}

void kobjc_class_resize(Class cls, uint32_t instance_size)
{
	cls->ro->instance_size = instance_size;
	__atomic_store_n(&cls->facts, make_facts(cls->facts, instance_size),
			 __ATOMIC_RELEASE);
}

void kobjc_class_retire(Class cls)
{
	__atomic_store_n(&cls->table, &_objc_empty_cache, __ATOMIC_RELEASE);
	kobjc_storage_release(cls);
}

void **kobjc_copy_list(enum kobjc_list_kind kind, Class cls,
		       unsigned int *count)
{
	struct kobjc_list request = {
		.cls = kobjc_address(cls),
		.kind = kind,
		.count = FIRST_LIST_ROOM,
	};
	void **items = NULL;
	uint32_t room;

	do {
		room = request.count;
		items = (void **)kobjc_must(reallocarray(
			(void *)items, (size_t)room + 1, sizeof(*items)));
		request.items = kobjc_address((void *)items);
		kobjc_request_or_die(LIST, &request, "copy a list");
	} while (request.count > room);

	if (count)
		*count = request.count;
	if (!request.count) {
		free((void *)items);
		return NULL;
	}
	items[request.count] = NULL;
	return items;
}

void kobjc_class_add_lists(Class cls, struct kobjc_protocol_list *protocols,
			   struct kobjc_property_list *properties)
{
	struct kobjc_add_lists request = {
		.cls = kobjc_address(cls),
		.protocols = kobjc_address(protocols),
		.properties = kobjc_address(properties),
	};

	kobjc_request_or_die(ADD_LISTS, &request, "add to a class");
}

const char *class_getName(Class cls)
{
	return cls ? cls->ro->name : "nil";
}

BOOL class_isMetaClass(Class cls)
{
	return cls && cls->ro->flags & KOBJC_RO_META;
}

Class class_getSuperclass(Class cls)
{
	return cls ? __atomic_load_n(&cls->superclass, __ATOMIC_ACQUIRE) : Nil;
}

/* The class's pointers have to change with the kernel's, as one step. */
Class class_setSuperclass(Class cls, Class superclass)
{
	struct kobjc_set_superclass request = {
		.cls = kobjc_address(cls),
		.superclass = kobjc_address(superclass),
	};
	Class previous;
	bool shares_metaclass;

	if (!cls || !superclass)
		return class_getSuperclass(cls);
	shares_metaclass = describe(cls).info.flags & KOBJC_CLASS_DUPLICATE;

	kobjc_gate_hold();
	previous = cls->superclass;
	if (!kobjc_warn_on(kobjc_request(SET_SUPERCLASS, &request),
			   &request.header, "set a class's superclass")) {
		__atomic_store_n(&cls->superclass, superclass,
				 __ATOMIC_RELEASE);
		if (!shares_metaclass)
			__atomic_store_n(&cls->isa->superclass, superclass->isa,
					 __ATOMIC_RELEASE);
	}
	kobjc_gate_release();
	return previous;
}

int class_getVersion(Class cls)
{
	return cls ? describe(cls).version : 0;
}

void class_setVersion(Class cls, int version)
{
	struct kobjc_set_version request = {
		.cls = kobjc_address(cls),
		.version = version,
	};

	if (cls)
		kobjc_request_or_die(SET_VERSION, &request,
				     "set a class's version");
}

size_t class_getInstanceSize(Class cls)
{
	size_t size = cls ? kobjc_facts_size(kobjc_class_facts(cls)) : 0;

	return (size + sizeof(void *) - 1) & -sizeof(void *);
}

Class object_getClass(id obj)
{
	return obj ? __atomic_load_n(&obj->isa, __ATOMIC_RELAXED) : Nil;
}

/* Initializes @cls, so that a weak load of @obj never has to under a lock. */
Class object_setClass(id obj, Class cls)
{
	if (!obj)
		return Nil;
	if (cls)
		kobjc_initialize(cls);
	return __atomic_exchange_n(&obj->isa, cls, __ATOMIC_ACQ_REL);
}

BOOL object_isClass(id obj)
{
	return class_isMetaClass(object_getClass(obj));
}

const char *object_getClassName(id obj)
{
	return class_getName(object_getClass(obj));
}
