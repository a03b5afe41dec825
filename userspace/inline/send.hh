/* SPDX-License-Identifier: MIT */
/* Finding the sends in a function. */
#ifndef KOBJC_INLINE_SEND_H
#define KOBJC_INLINE_SEND_H

#include <optional>

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

/* A function that clang calls to send a message. */
struct Messenger {
	const char *name;
	/* It takes a struct objc_super in place of the receiver. */
	bool to_super;
	/* The result's address takes the receiver's register. */
	bool stret;
};

struct Send {
	CallBase *call;
	const Messenger *messenger;
	/* Which argument is the receiver, or the struct objc_super. */
	unsigned int first;

	Value *subject() const
	{
		return call->getArgOperand(first);
	}

	Value *selector() const
	{
		return call->getArgOperand(first + 1);
	}
};

std::optional<Send> as_send(Instruction &instruction);
SmallVector<Send> sends_in(Function &function);

/* What @value is loaded from, if that is a variable in @section. */
GlobalVariable *loaded_from(Value *value, StringRef section);

#endif /* KOBJC_INLINE_SEND_H */
