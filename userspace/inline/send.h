/* SPDX-License-Identifier: MIT */
/* Finding the sends in a function. */
#ifndef KOBJC_INLINE_SEND_H
#define KOBJC_INLINE_SEND_H

#include <optional>

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

/* A function that clang calls to send a message. */
struct Messenger {
	const char *name;
	/* It takes a struct objc_super in place of the receiver. */
	bool to_super;
	/* The result's address takes the receiver's register. */
	bool stret;
};

struct Send {
	llvm::CallBase *call;
	const Messenger *messenger;
	/* Which argument is the receiver, or the struct objc_super. */
	unsigned int first;

	llvm::Value *subject() const
	{
		return call->getArgOperand(first);
	}

	llvm::Value *selector() const
	{
		return call->getArgOperand(first + 1);
	}
};

std::optional<Send> as_send(llvm::Instruction &instruction);
llvm::SmallVector<Send> sends_in(llvm::Function &function);

/* What @value is loaded from, if that is a variable in @section. */
llvm::GlobalVariable *loaded_from(llvm::Value *value, llvm::StringRef section);

#endif /* KOBJC_INLINE_SEND_H */
