/* SPDX-License-Identifier: MIT */
/* What the threads of a stopped process were waiting for. */
#ifndef KOBJC_TOOLS_STOPPED_H
#define KOBJC_TOOLS_STOPPED_H

#include "base/tool.h"

/* @cls is the class or metaclass that @thread wants to message. */
typedef void waiter_fn(void *context, pid_t thread, uint64_t cls);

void find_stopped_waiters(pid_t pid, waiter_fn *found, void *context);

#endif /* KOBJC_TOOLS_STOPPED_H */
