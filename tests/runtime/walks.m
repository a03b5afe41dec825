// SPDX-License-Identifier: MIT
/*
 * A crash reporter asks about images from its callback of dl_iterate_phdr(). So a
 * thread that begins a walk must hold no lock that such a question needs.
 */
#include <link.h>

#include "hosted.h"
#include "tasks.h"

typedef int visit_fn(struct dl_phdr_info *info, size_t size, void *data);

static bool is_watching;
static int walks, walks_under_a_lock;
static struct task asker;

static void ask_about_images(void)
{
	free((void *)objc_copyImageNames(NULL));
}

int dl_iterate_phdr(visit_fn *visit, void *data)
{
	int (*walk)(visit_fn *, void *) = dlsym(RTLD_NEXT, "dl_iterate_phdr");
	bool was_watching = is_watching;
	int result;

	if (is_watching) {
		start_task(&asker, ask_about_images);
		walks++;
		walks_under_a_lock += task_blocks(&asker);
	}
	/* A nested walk has the loader's lock already. */
	is_watching = false;
	result = walk(visit, data);
	is_watching = was_watching && !walks_under_a_lock;
	return result;
}

TEST(images_can_be_listed_while_a_walk_begins)
{
	is_watching = true;
	open_library("libextension-plugin.so", 0);
	CHECK(walks > 0);
	CHECK_EQ(walks_under_a_lock, 0);
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
