/* SPDX-License-Identifier: MIT */
/* Searching the method cache at a send. */
#ifndef KOBJC_INLINE_PROBE_H
#define KOBJC_INLINE_PROBE_H

#include <llvm/IR/IRBuilder.h>

#include "send.hh"

/*
 * Builds the code ahead of a send. That only chooses the call's target and its
 * first argument, so the call keeps its other arguments, its unwind edge, its
 * tail position and ARC's marker.
 *
 * A step that can fail branches away, and leaves the builder on its own path.
 */
class Probe : public IRBuilder<>
{
      public:
	/* Starts in a block that leads nowhere yet, in place of @before. */
	Probe(const Send &send, Instruction *before);

	/* The class that the search starts at. Falls back for nil. */
	Value *load_class();
	/* The IMP for @key, even a marker. Goes to @absent if there is none. */
	Value *search(Value *cls, Value *key, BasicBlock *absent);
	/* Has the send call @imp, which was found for @key. Ends the path. */
	void deliver(Value *imp, Value *key);

	Value *load_selector();
	LoadInst *load_word(Value *base, unsigned int offset,
			    AtomicOrdering ordering);
	BasicBlock *add_block(const char *name);
	/* Goes on if @condition holds, which it does @odds times to one. */
	void require(Value *condition, BasicBlock *otherwise,
		     unsigned int odds = ALMOST_ALWAYS);

	static constexpr unsigned int ALMOST_ALWAYS = 2000;

	Value *receiver;
	/* Has the send call its messenger, as it did before. */
	BasicBlock *fallback;

      private:
	void finish(Value *target, Value *subject, Value *key);
	Value *bucket_offset(Value *table, Value *position);
	Value *load_key(Value *table, Value *offset);
	Value *try_bucket(Value *table, Value *offset, Value *key,
			  BasicBlock *otherwise, unsigned int odds);

	Send send;
	Value *selector;
	Value *current_class = nullptr;
	PHINode *targets;
	PHINode *subjects;
	PHINode *selectors;
};

void add_probe(const Send &send);

/* For link-time optimization, which may yet see the method. */
void add_removable_probe(const Send &send);
void take_back_probes(Module &module);

#endif /* KOBJC_INLINE_PROBE_H */
