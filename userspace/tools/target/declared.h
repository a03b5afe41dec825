/* SPDX-License-Identifier: MIT */
/*
 * A class's ivars, properties and protocols. The kernel knows no compiler's
 * structures, so these are read from the process, by a file for each ABI.
 */
#ifndef KOBJC_TOOLS_DECLARED_H
#define KOBJC_TOOLS_DECLARED_H

#include "records.h"

struct declared {
	json_t *ivars;
	json_t *properties;
	json_t *protocols;
};

/*
 * @sides has the records of the class and of its metaclass. Each of these adds
 * to the arrays, or returns false if the class is not of its ABI.
 */
bool read_apple_class(pid_t pid, const struct records sides[2],
		      struct declared *declared);
bool read_gnu_class(pid_t pid, const struct records sides[2],
		    struct declared *declared);

/* If @imp is from imp_implementationWithBlock(), its block's function, or zero. */
uint64_t read_block_code(pid_t pid, uint64_t imp);

#endif /* KOBJC_TOOLS_DECLARED_H */
