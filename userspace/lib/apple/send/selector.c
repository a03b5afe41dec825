// SPDX-License-Identifier: MIT
/* Selectors. */

#include <string.h>

#include "apple/abi/abi.h"
#include "core/kernel/memo.h"
#include "core/kernel/request.h"
#include "core/kernel/selector.h"

const char *sel_getName(SEL sel)
{
	return sel ? (const char *)sel : "<null selector>";
}

SEL sel_registerName(const char *name)
{
	struct kobjc_memo_query query = { KOBJC_MEMO_SELECTOR, name, 0, 0 };
	void *sel;

	if (!name)
		return NULL;

	query.key_size = strlen(name);
	if (kobjc_memo_get(&query, &sel))
		return sel;

	sel = (void *)kobjc_selector_named(name);
	if (!kobjc_selector_is_kept(sel))
		kobjc_memo_put(&query, sel);
	return sel;
}

SEL sel_getUid(const char *name)
{
	return sel_registerName(name);
}

/* The kernel reads the name, so any address at all is safe to ask about. */
BOOL sel_isMapped(SEL sel)
{
	struct kobjc_get_selector request = {
		.header.flags = KOBJC_SELECTOR_EXISTING,
		.name = kobjc_address(sel),
	};

	return kobjc_selector_is_kept(sel) ||
	       (!kobjc_request(GET_SELECTOR, &request) &&
		request.selector == request.name);
}

BOOL sel_isEqual(SEL a, SEL b)
{
	return a == b;
}
