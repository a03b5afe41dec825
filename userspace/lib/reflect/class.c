// SPDX-License-Identifier: MIT
/* Changing a class as a whole. */

#include "class.h"
#include "kernel/gate.h"
#include "kernel/request.h"
#include "send/send.h"
#include "storage.h"

void kobjc_class_retire(Class cls)
{
	__atomic_store_n(&cls->table, &_objc_empty_cache, __ATOMIC_RELEASE);
	kobjc_storage_release(cls);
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
	shares_metaclass = kobjc_class_describe(cls).info.flags &
			   KOBJC_CLASS_DUPLICATE;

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
	return cls ? kobjc_class_describe(cls).version : 0;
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
