// SPDX-License-Identifier: MIT
/*
 * Names that a program makes at run time may come from its input, and must not
 * use up the kernel's room for those of its code. So they have a budget. Beyond
 * it, or if a name is too long, the library keeps a name that the kernel lacks.
 * A message with such a selector never hits a cache, and is memoized instead.
 */

#include <errno.h>
#include <string.h>

#include "core/base/dict.h"
#include "core/base/lock.h"
#include "core/base/report.h"
#include "gate.h"
#include "request.h"
#include "selector.h"

/* In bytes. It allows about 100,000 names. */
#define BUDGET (8UL << 20)
#define COST_OF_A_NAME 64

uint64_t kobjc_unknown_selector;

static size_t spent;
/* Written under kobjc_name_lock. */
static struct kobjc_dict kept_by_name = { .flags = KOBJC_DICT_OF_NAMES };
static struct kobjc_dict kept_by_address = { .flags = KOBJC_DICT_SHARED };

static bool has_budget(void)
{
	return __atomic_load_n(&spent, __ATOMIC_SEQ_CST) < BUDGET;
}

static void spend(size_t cost)
{
	__atomic_add_fetch(&spent, cost, __ATOMIC_SEQ_CST);
}

bool kobjc_selector_is_kept(const void *sel)
{
	return kobjc_dict_peek(&kept_by_address, sel);
}

uint64_t kobjc_selector_in_kernel(const char *kept)
{
	struct kobjc_get_selector request = {
		.header.flags = KOBJC_SELECTOR_EXISTING,
		.name = kobjc_address(kept),
	};
	int error = kobjc_request(GET_SELECTOR, &request);

	if (error == -ENOMSG || request.header.limit == KOBJC_LIMIT_NAME)
		return 0;
	kobjc_die_on(error, &request.header, "find a selector");
	return request.selector;
}

static const char *keep(const char *name)
{
	struct kobjc_get_selector request = {
		.name = kobjc_address("<a name that no method has>"),
	};
	char *copy = kobjc_must(strdup(name));

	if (!kobjc_unknown_selector) {
		kobjc_request_or_die(GET_SELECTOR, &request,
				     "register a selector");
		kobjc_unknown_selector = request.selector;
	}
	kobjc_dict_set(&kept_by_address, copy, copy);
	kobjc_dict_set(&kept_by_name, copy, copy);
	return copy;
}

static const char *find_or_keep(const char *name)
{
	const char *sel;

	KOBJC_HOLD(kobjc_name_lock);
	sel = kobjc_dict_get(&kept_by_name, name);
	if (!sel)
		sel = kobjc_pointer(kobjc_selector_in_kernel(name));
	kobjc_gate_pass();
	return sel ?: keep(name);
}

/*
 * A name that the kernel could have is kept only once the budget is spent. So if
 * some is left after the kernel has given a selector, no other stands for it.
 */
const char *kobjc_selector_named(const char *name)
{
	struct kobjc_get_selector request = { .name = kobjc_address(name) };
	const char *kept = kobjc_dict_get(&kept_by_name, name);

	if (kept || !has_budget())
		return kept ?: find_or_keep(name);

	if (!kobjc_request(GET_SELECTOR, &request))
		spend(COST_OF_A_NAME + strlen(name));
	else if (request.header.limit != KOBJC_LIMIT_NAME)
		spend(BUDGET);

	return request.selector && has_budget() ?
		       kobjc_pointer(request.selector) :
		       find_or_keep(name);
}

void kobjc_prefer_kept_selectors(const char **selectors, size_t count)
{
	if (has_budget())
		return;

	KOBJC_HOLD(kobjc_name_lock);
	for (size_t i = 0; i < count; i++)
		selectors[i] = kobjc_dict_get(&kept_by_name, selectors[i]) ?:
				       selectors[i];
}
