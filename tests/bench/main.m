// SPDX-License-Identifier: MIT
/* Uses every class once, then does what its argument says, if it has one. */
#include "changes.h"
#include "methods.h"
#include "sample.h"

#include <linux/kobjc.h>
#include <stdint.h>

#define CLASS_TABLE_WORD 2

/* Only for kobjc: reads the first object's table as a send does. */
static void count_probes(void)
{
#define SELECTOR_OF(receiver, name, i) @selector(name:),
	const SEL selectors[] = { ROUND(SELECTOR_OF) };
	const struct kobjc_table *table =
		((void **)object_getClass(objects[0]))[CLASS_TABLE_WORD];
	size_t buckets = table->mask / sizeof(table->buckets[0]) + 1;
	size_t total = 0, longest = 0;

	for (int i = 0; i < METHOD_COUNT; i++) {
		uintptr_t key = (uintptr_t)sel_getName(selectors[i]);
		size_t at = key / sizeof(table->buckets[0]), probes = 1;

		while (table->buckets[at++ % buckets].selector != key)
			REQUIRE(++probes <= buckets);
		total += probes;
		longest = probes > longest ? probes : longest;
	}
	printf("mean %f\n", (double)total / METHOD_COUNT);
	printf("longest %zu\n", longest);
}

int main(int argc, char **argv)
{
	use_classes();
	if (argc == 1)
		return 0;
	if (!strcmp(argv[1], "changes"))
		time_setting_imps();
	else if (!strcmp(argv[1], "additions"))
		time_additions();
	else if (!strcmp(argv[1], "waiters"))
		time_waiters();
	else if (!strcmp(argv[1], "probes"))
		count_probes();
	else
		serve_sends();
	return 0;
}
