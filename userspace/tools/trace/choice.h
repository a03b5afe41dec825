/* SPDX-License-Identifier: MIT */
/* Which messages "trace" has been asked for. */
#ifndef KOBJC_TOOLS_CHOICE_H
#define KOBJC_TOOLS_CHOICE_H

#include "target/tree.h"

/* Those for selectors, or the rest, as &struct kobjc_trace takes them. To free(). */
char *join_patterns(const struct filter *filter, bool selectors);

/* Warns of each pattern that chooses nothing in process @pid, as after a typo. */
void check_patterns(const struct filter *filter, pid_t pid,
		    const struct tree *tree);

#endif /* KOBJC_TOOLS_CHOICE_H */
