// SPDX-License-Identifier: MIT
/* Associated objects, kept in the extras of the object that has them. */
#include <stdlib.h>

#include <objc/objc-arc.h>

#include "apple/send/class.h"
#include "core/base/report.h"
#include "count.h"
#include "extras.h"
#include "lifetime.h"
#include "message.h"
#include "pool.h"
#include "stripe.h"

struct association {
	id value;
	/* It holds a reference to @value. */
	bool owns;
	/* A reader gets a reference of its own, in its autorelease pool. */
	bool atomic;
};

static struct association *associate(id value, objc_AssociationPolicy policy)
{
	struct association *association;

	switch (policy) {
	case OBJC_ASSOCIATION_ASSIGN:
		break;
	case OBJC_ASSOCIATION_RETAIN:
	case OBJC_ASSOCIATION_RETAIN_NONATOMIC:
		value = objc_retain(value);
		break;
	case OBJC_ASSOCIATION_COPY:
	case OBJC_ASSOCIATION_COPY_NONATOMIC:
		value = kobjc_send(value, @selector(copy));
		break;
	default:
		kobjc_fatal("%#lx is not an association policy", policy);
	}
	association = kobjc_must(malloc(sizeof(*association)));
	association->value = value;
	association->owns = policy != OBJC_ASSOCIATION_ASSIGN;
	association->atomic = policy == OBJC_ASSOCIATION_RETAIN ||
			      policy == OBJC_ASSOCIATION_COPY;
	return association;
}

/* Frees @association, and returns the reference that it held, if any. */
static id dissolve(struct association *association)
{
	id value = association && association->owns ? association->value : nil;

	free(association);
	return value;
}

void objc_setAssociatedObject(id obj, const void *key, id value,
			      objc_AssociationPolicy policy)
{
	struct association *association = NULL;
	struct kobjc_extras *extras;
	struct kobjc_stripe *stripe;

	if (!obj) {
		if (value)
			kobjc_fatal("cannot associate an object with nil");
		return;
	}
	if (kobjc_class_facts(kobjc_isa(obj)) &
	    KOBJC_CLASS_FORBIDS_ASSOCIATIONS)
		kobjc_fatal("class %s forbids associated objects on %p",
			    object_getClassName(obj), (void *)obj);
	if (value) {
		association = associate(value, policy);
		kobjc_count_mark(obj, KOBJC_COUNT_ASSOCIATED);
	}
	stripe = kobjc_lock_stripe(obj);
	extras = kobjc_make_extras(obj);
	association = kobjc_dict_set(&extras->associations, key, association);
	kobjc_tidy_extras(obj, extras);
	kobjc_unlock_and_release(stripe, dissolve(association));
}

id objc_getAssociatedObject(id obj, const void *key)
{
	const struct association *association;
	const struct kobjc_extras *extras;
	struct kobjc_stripe *stripe;
	id value;

	if (!(kobjc_count_read(obj) & KOBJC_COUNT_ASSOCIATED))
		return nil;
	stripe = kobjc_lock_stripe(obj);
	extras = kobjc_find_extras(obj);
	association = extras ? kobjc_dict_get(&extras->associations, key) :
			       NULL;
	value = association ? association->value : nil;
	if (association && association->atomic)
		return kobjc_return_object(kobjc_retain_and_unlock(stripe,
								   value),
					   __builtin_return_address(0));
	kobjc_unlock_stripe(stripe);
	return value;
}

static void release_association(void *association)
{
	objc_release(dissolve(association));
}

static struct kobjc_dict take_associations(id obj)
{
	struct kobjc_extras *extras = kobjc_find_extras(obj);
	struct kobjc_dict taken = {};

	if (extras) {
		taken = extras->associations;
		extras->associations = (struct kobjc_dict){};
		kobjc_tidy_extras(obj, extras);
	}
	return taken;
}

bool kobjc_release_associations(id obj)
{
	struct kobjc_stripe *stripe = kobjc_lock_stripe(obj);
	struct kobjc_dict taken = take_associations(obj);
	bool any = taken.count;

	for (size_t cursor = 0, i = 0; i < taken.count; i++) {
		struct association *association =
			kobjc_dict_next(&taken, &cursor);

		if (association->owns &&
		    kobjc_defer_release(stripe, association->value))
			association->owns = false;
	}
	kobjc_unlock_stripe(stripe);
	kobjc_dict_drain(&taken, release_association);
	return any;
}

void objc_removeAssociatedObjects(id obj)
{
	if (kobjc_count_read(obj) & KOBJC_COUNT_ASSOCIATED)
		kobjc_release_associations(obj);
}
