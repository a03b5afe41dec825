/* SPDX-License-Identifier: MIT */
/*
 * The root's methods, and their counterparts in C. Method i adds i + 1 to its
 * argument, so a sum shows that the right ones ran.
 *
 * The generated header declares them, also as class methods of Factory. Its
 * ROUND(X) sends each once, as X(receiver, name, i), to ROUND_RECEIVERS objects.
 * The first USED_OBJECTS get their rounds at launch.
 */
#ifndef KOBJC_BENCH_METHODS_H
#define KOBJC_BENCH_METHODS_H

#include "hierarchy.h"
#include "root-methods.h"

#define ROUND_SUM (METHOD_COUNT * (METHOD_COUNT + 1L) / 2)

struct c_object;
typedef long (*c_method)(struct c_object *self, long sum);

struct c_object {
	const c_method *vtable;
};

/* Makes an object that has a vtable of its own. */
struct c_object *new_c_object(void);

/* A tail call and nothing else: the least that a shared messenger can cost. */
long jump_to(struct c_object *self, long sum, c_method method);

#endif /* KOBJC_BENCH_METHODS_H */
