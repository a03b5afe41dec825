/* SPDX-License-Identifier: MIT */
/* Searching the method cache at a send. */
#ifndef KOBJC_INLINE_PROBE_H
#define KOBJC_INLINE_PROBE_H

#include <llvm/IR/IRBuilder.h>

#include "send.h"

/*
 * Builds the code ahead of a send. That only chooses the call's target and its
 * first argument, so the call keeps its other arguments, its unwind edge, its
 * tail position and ARC's marker.
 *
 * A step that can fail branches away, and leaves the builder on its own path.
 */
class Probe : public llvm::IRBuilder<>
{
      public:
	/* Starts in a block that leads nowhere yet, in place of @before. */
	Probe(const Send &send, llvm::Instruction *before);

	/* The class that the search starts at. Falls back for nil. */
	llvm::Value *load_class();
	/* The IMP for @key, even a marker. Goes to @absent if there is none. */
	llvm::Value *search(llvm::Value *cls, llvm::Value *key,
			    llvm::BasicBlock *absent);
	/* Has the send call @imp, which was found for @key. Ends the path. */
	void deliver(llvm::Value *imp, llvm::Value *key);

	llvm::Value *load_selector();
	llvm::LoadInst *load_word(llvm::Value *base, unsigned int offset,
				  llvm::AtomicOrdering ordering);
	llvm::BasicBlock *add_block(const char *name);
	/* Goes on if @condition holds, which it does @odds times to one. */
	void require(llvm::Value *condition, llvm::BasicBlock *otherwise,
		     unsigned int odds = ALMOST_ALWAYS);

	static constexpr unsigned int ALMOST_ALWAYS = 2000;

	llvm::Value *receiver;
	/* Has the send call its messenger, as it did before. */
	llvm::BasicBlock *fallback;

      private:
	void finish(llvm::Value *target, llvm::Value *subject,
		    llvm::Value *key);
	llvm::Value *bucket_offset(llvm::Value *table, llvm::Value *position);
	llvm::Value *load_key(llvm::Value *table, llvm::Value *offset);
	llvm::Value *try_bucket(llvm::Value *table, llvm::Value *offset,
				llvm::Value *key, llvm::BasicBlock *otherwise,
				unsigned int odds);

	Send send;
	llvm::Value *selector;
	llvm::Value *current_class = nullptr;
	llvm::PHINode *targets;
	llvm::PHINode *subjects;
	llvm::PHINode *selectors;
};

void add_probe(const Send &send);

/* For link-time optimization, which may yet see the method. */
void add_removable_probe(const Send &send);
void take_back_probes(llvm::Module &module);

#endif /* KOBJC_INLINE_PROBE_H */
