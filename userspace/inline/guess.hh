/* SPDX-License-Identifier: MIT */
/* Guessing which method a send will run. A wrong guess only costs time. */
#ifndef KOBJC_INLINE_GUESS_H
#define KOBJC_INLINE_GUESS_H

#include <llvm/IR/PassManager.h>

#include "send.hh"

/* As many as _objc_update_guard() takes. */
constexpr unsigned int MAX_GUESSES = 2;

using Guesses = SmallVector<Function *, MAX_GUESSES>;

/* For the sends of @module that are worth it, and that its budget allows. */
DenseMap<CallBase *, Guesses> guess_methods(Module &module,
					    FunctionAnalysisManager &analyses);

#endif /* KOBJC_INLINE_GUESS_H */
