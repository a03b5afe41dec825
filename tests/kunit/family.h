/* SPDX-License-Identifier: GPL-2.0-only */
/* Four related classes, and a look into their tables. */
#ifndef KOBJC_TEST_FAMILY_H
#define KOBJC_TEST_FAMILY_H

#include "fake.h"

static inline void map_family(void)
{
	fake_class("Root", NULL, "-a -b +make");
	fake_class("Sub", "Root", "-b");
	fake_class("Leaf", "Sub", "");
	fake_class("Other", "Root", "");
	fake_map();
}

/* Sends a message, and returns the table that any thread may use afterwards. */
static inline u64 table_after(const char *cls, const char *message)
{
	fake_send(cls, message);
	KUNIT_ASSERT_NE(fake.test, fake.reply.lookup.table, 0);
	return fake.reply.lookup.table;
}

static inline const char *cached(u64 table, const char *selector)
{
	return fake_text(fake_probe(table, fake_selector(selector)));
}

static inline const char *numbered(unsigned int number)
{
	return fake_text(fake_symbol("-m%u", number));
}

#endif /* KOBJC_TEST_FAMILY_H */
