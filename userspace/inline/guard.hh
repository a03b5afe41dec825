/* SPDX-License-Identifier: MIT */
/* Running the body of a guessed method at the send. */
#ifndef KOBJC_INLINE_GUARD_H
#define KOBJC_INLINE_GUARD_H

#include "guess.hh"

/* For those sends of @function that have @guesses. Returns whether any has. */
bool add_guards(Function &function,
		const DenseMap<CallBase *, Guesses> &guesses);

/* How many instructions jump threading has to be allowed to copy after that. */
constexpr int GUARD_THREADING_LIMIT = 16;

#endif /* KOBJC_INLINE_GUARD_H */
