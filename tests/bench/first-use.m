// SPDX-License-Identifier: MIT
/* The benchmark's workload keeps to its budget of kernel entries. */
#include "check.h"
#include "hierarchy.h"

TEST(a_thousand_classes_take_about_one_entry_each)
{
	long before = kernel_entries();
	long entries;

	use_classes();
	entries = kernel_entries() - before;
	CHECK_EQ(object_count, PART_CLASSES);
	/* No class can be used without one. */
	CHECK(entries >= object_count);
	CHECK(entries <= object_count + object_count / 10);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
