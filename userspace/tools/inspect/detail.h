/* SPDX-License-Identifier: MIT */
/* Builds the JSON description that "kobjc class" prints. */
#ifndef KOBJC_TOOLS_DETAIL_H
#define KOBJC_TOOLS_DETAIL_H

#include "target/symbols.h"
#include "target/tree.h"

struct inquiry {
	struct tree tree;
	struct symbols symbols;
	/* The methods that come from ancestors are listed too. */
	bool inherited;
};

json_t *describe_class(struct inquiry *inquiry, const struct node *node);

#endif /* KOBJC_TOOLS_DETAIL_H */
