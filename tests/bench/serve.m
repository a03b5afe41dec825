// SPDX-License-Identifier: MIT
/* The sends alone, since gcc cannot compile all that main.m calls. */
#include "hierarchy.h"

int main(void)
{
	use_classes();
	serve_sends();
	return 0;
}
