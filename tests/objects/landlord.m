// SPDX-License-Identifier: MIT
/* A library whose destructor runs after those of teardown.m and its plug-in. */
void last_words(void);

__attribute__((destructor)) static void end(void)
{
	last_words();
}
