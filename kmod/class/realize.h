/* SPDX-License-Identifier: GPL-2.0-only */
/* Realization. All under the runtime's lock. */
#ifndef KOBJC_REALIZE_H
#define KOBJC_REALIZE_H

#include "class.h"

/**
 * enum kobjc_cause - Why a class is realized
 * @KOBJC_CAUSE_NONLAZY: It has a +load, or is otherwise marked non-lazy.
 * @KOBJC_CAUSE_CATEGORY: One of its categories has a +load.
 * @KOBJC_CAUSE_SUBCLASS: A descendant is being realized or allocated.
 * @KOBJC_CAUSE_MESSAGE: It is sent a message.
 * @KOBJC_CAUSE_NAME: It is looked up by name.
 * @KOBJC_CAUSE_QUERY: Its size, methods or lists are asked for.
 * @KOBJC_CAUSE_CLASS_LIST: All classes are listed.
 * @KOBJC_CAUSE_CHANGE: It is changed.
 * @KOBJC_CAUSE_ALLOCATED: It is made at run time.
 */
enum kobjc_cause {
	KOBJC_CAUSE_NONLAZY,
	KOBJC_CAUSE_CATEGORY,
	KOBJC_CAUSE_SUBCLASS,
	KOBJC_CAUSE_MESSAGE,
	KOBJC_CAUSE_NAME,
	KOBJC_CAUSE_QUERY,
	KOBJC_CAUSE_CLASS_LIST,
	KOBJC_CAUSE_CHANGE,
	KOBJC_CAUSE_ALLOCATED,
};

struct kobjc_class *kobjc_superclass_find(struct kobjc_runtime *rt,
					  u64 address);

int kobjc_realize_prepare(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_realize_abort(struct kobjc_runtime *rt, struct kobjc_class *cls);
void kobjc_realize_commit(struct kobjc_runtime *rt, struct kobjc_class *cls,
			  enum kobjc_cause cause, const char *detail);
int kobjc_realize(struct kobjc_runtime *rt, struct kobjc_class *cls,
		  enum kobjc_cause cause, const char *detail);

struct kobjc_class *kobjc_class_get(struct kobjc_runtime *rt, u64 address,
				    enum kobjc_cause cause, const char *detail);
struct kobjc_class *kobjc_superclass_get(struct kobjc_runtime *rt, u64 address,
					 enum kobjc_cause cause);

#endif /* KOBJC_REALIZE_H */
