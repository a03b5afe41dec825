/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Telling the process which of its memoized answers a change outdates. Each of
 * these blocks readers, and comes before the change shows in any table.
 */
#ifndef KOBJC_JOURNAL_H
#define KOBJC_JOURNAL_H

#include "class.h"

void kobjc_journal_all(struct kobjc_runtime *rt);
void kobjc_journal_tree(struct kobjc_runtime *rt, struct kobjc_class *top,
			u64 subject);
void kobjc_journal_method(struct kobjc_runtime *rt,
			  struct kobjc_method_ref method);
void kobjc_journal_categories(struct kobjc_runtime *rt,
			      struct kobjc_class *cls);
void kobjc_journal_removal(struct kobjc_runtime *rt, struct kobjc_class *cls);

#endif /* KOBJC_JOURNAL_H */
