/* SPDX-License-Identifier: MIT */
/* Says where the code behind an IMP lies. */
#ifndef KOBJC_TOOLS_CODE_H
#define KOBJC_TOOLS_CODE_H

#include "symbols.h"

/* Of several names for the function, it gives @expected if that is one. */
json_t *describe_code(struct symbols *symbols, uint64_t imp,
		      const json_t *expected);
/* Prints such a description, with no newline. */
void print_code(const json_t *code);

/* For &kobjc_method_record.changed: "set", "exchanged" or NULL. */
const char *change_word(uint32_t changed);

#endif /* KOBJC_TOOLS_CODE_H */
