// SPDX-License-Identifier: MIT
/*
 * Searching the method cache at a send.
 *
 * Ordering: the table is acquired so that the method sees what +initialize has
 * stored, and the IMP so that a later send sees the rest of the same change.
 * That also keeps the compiler from merging two searches, or moving one out of
 * a loop. A bucket only ever holds IMPs for its one selector.
 */
#include <llvm/IR/MDBuilder.h>

#include "probe.hh"

/* Programs carry these, so they are promised: see Documentation/inline.rst. */
enum {
	OBJECT_CLASS = 0,
	CLASS_SUPERCLASS = 8,
	CLASS_TABLE = 16,
	TABLE_SELECTOR = 16,
	TABLE_IMP = 24,
	BUCKET_SIZE = 16,
	SUPER_RECEIVER = 0,
	SUPER_CLASS = 8,
};

static const char REMOVABLE_PREFIX[] = "kobjc.probe.";

Probe::Probe(const Send &send, Instruction *before)
    : IRBuilder<>(send.call), receiver(send.subject()), send(send),
      selector(send.selector())
{
	Value *messenger = send.call->getCalledOperand(), *subject = receiver;
	BasicBlock *head = before->getParent();

	if (before == send.call)
		head->splitBasicBlock(send.call, "kobjc.send");
	head->getTerminator()->eraseFromParent();

	SetInsertPoint(send.call);
	targets = CreatePHI(getPtrTy(), 2);
	subjects = CreatePHI(getPtrTy(), 2);
	selectors = CreatePHI(getPtrTy(), 2);
	send.call->setCalledOperand(targets);
	send.call->setArgOperand(send.first, subjects);
	send.call->setArgOperand(send.first + 1, selectors);

	SetInsertPoint(head);
	if (send.messenger->to_super) {
		receiver = load_word(subject, SUPER_RECEIVER,
				     AtomicOrdering::NotAtomic);
		current_class = load_word(subject, SUPER_CLASS,
					  AtomicOrdering::NotAtomic);
	}

	fallback = add_block("kobjc.fallback");
	SetInsertPoint(fallback);
	/* With a copy here, clang's structure needs no memory, and a hit no store. */
	if (current_class && isa<AllocaInst>(subject)) {
		subject = IRBuilder<>(cast<AllocaInst>(subject))
				  .CreateAlloca(getPtrTy(), getInt32(2));
		CreateStore(receiver, subject);
		CreateStore(current_class,
			    CreatePtrAdd(subject, getInt64(SUPER_CLASS)));
	}
	finish(messenger, subject, load_selector());
	SetInsertPoint(head);
}

void Probe::finish(Value *target, Value *subject, Value *key)
{
	targets->addIncoming(target, GetInsertBlock());
	subjects->addIncoming(subject, GetInsertBlock());
	selectors->addIncoming(key, GetInsertBlock());
	CreateBr(send.call->getParent());
}

BasicBlock *Probe::add_block(const char *name)
{
	return BasicBlock::Create(getContext(), name, send.call->getFunction(),
				  send.call->getParent());
}

void Probe::require(Value *condition, BasicBlock *otherwise, unsigned int odds)
{
	BasicBlock *next = add_block("kobjc.next");

	CreateCondBr(condition, next, otherwise,
		     MDBuilder(getContext()).createBranchWeights(odds, 1));
	SetInsertPoint(next);
}

/* A sanitizer is to see the same accesses as without the plugin. */
static LoadInst *hide(LoadInst *load)
{
	load->setNoSanitizeMetadata();
	return load;
}

LoadInst *Probe::load_word(Value *base, unsigned int offset,
			   AtomicOrdering ordering)
{
	LoadInst *load =
		CreateLoad(getPtrTy(), CreatePtrAdd(base, getInt64(offset)));

	load->setAtomic(ordering);
	return hide(load);
}

/* Anew for each path, so that one that has no use for it does not pay. */
Value *Probe::load_selector()
{
	if (!loaded_from(selector, "objc_selrefs"))
		return selector;
	return Insert(cast<LoadInst>(selector)->clone());
}

Value *Probe::load_class()
{
	if (current_class)
		return load_word(current_class, CLASS_SUPERCLASS,
				 AtomicOrdering::Acquire);

	/* A receiver with its top bit set is left to the messenger, like nil. */
	require(CreateICmpSGT(receiver, Constant::getNullValue(getPtrTy())),
		fallback);
	return load_word(receiver, OBJECT_CLASS, AtomicOrdering::Monotonic);
}

/* Unordered loads can be folded into the instructions that use them. */
Value *Probe::bucket_offset(Value *table, Value *position)
{
	LoadInst *mask = hide(CreateLoad(getInt32Ty(), table));

	mask->setAtomic(AtomicOrdering::Unordered);
	return CreateZExt(CreateAnd(position, mask), getInt64Ty());
}

Value *Probe::load_key(Value *table, Value *offset)
{
	return load_word(CreatePtrAdd(table, offset), TABLE_SELECTOR,
			 AtomicOrdering::Unordered);
}

/* Returns the IMP, if the bucket at @offset is for @key. */
Value *Probe::try_bucket(Value *table, Value *offset, Value *key,
			 BasicBlock *otherwise, unsigned int odds)
{
	require(CreateICmpEQ(load_key(table, offset), key), otherwise, odds);
	return load_word(CreatePtrAdd(table, offset), TABLE_IMP,
			 AtomicOrdering::Acquire);
}

Value *Probe::search(Value *cls, Value *key, BasicBlock *absent)
{
	Value *table = load_word(cls, CLASS_TABLE, AtomicOrdering::Acquire);
	Value *offset = bucket_offset(table, CreatePtrToInt(key, getInt32Ty()));
	Function *function = send.call->getFunction();
	BasicBlock *further, *found;
	PHINode *tried, *imps;
	auto finish_with = [&](Value *imp) {
		imps->addIncoming(imp, GetInsertBlock());
		CreateBr(found);
	};

	if (function->hasOptSize() || function->hasOptNone())
		return try_bucket(table, offset, key, absent, ALMOST_ALWAYS);

	further = add_block("kobjc.further");
	found = add_block("kobjc.found");
	tried = PHINode::Create(getInt64Ty(), 2, "", further);
	imps = PHINode::Create(getPtrTy(), 2, "", found);
	tried->addIncoming(offset, GetInsertBlock());
	finish_with(try_bucket(table, offset, key, further, 100));

	SetInsertPoint(further);
	require(CreateIsNotNull(load_key(table, tried)), absent);
	offset =
		bucket_offset(table, CreateAdd(CreateTrunc(tried, getInt32Ty()),
					       getInt32(BUCKET_SIZE)));
	tried->addIncoming(offset, GetInsertBlock());
	finish_with(try_bucket(table, offset, key, further, 4));

	SetInsertPoint(found);
	return imps;
}

/* Through the GOT: a PLT entry would give the marker another address. */
static Value *marker(Module *module, const char *name)
{
	return module->getOrInsertGlobal(name,
					 Type::getInt8Ty(module->getContext()));
}

/* A marker takes the receiver from where a plain send has it, and its class. */
void Probe::deliver(Value *imp, Value *key)
{
	Module *module = send.call->getModule();

	if (send.messenger->to_super || send.messenger->stret)
		require(CreateICmpNE(imp, marker(module, "_objc_miss_marker")),
			fallback);
	if (send.messenger->stret)
		require(CreateICmpNE(imp,
				     marker(module, "_objc_forward_marker")),
			fallback);
	finish(imp, receiver, key);
}

void add_probe(const Send &send)
{
	Probe probe(send, send.call);
	Value *cls = probe.load_class(), *key = probe.load_selector();

	probe.deliver(probe.search(cls, key, probe.fallback), key);
}

/* Returns the target and the first argument for a subject and a selector. */
static Function *probe_function(const Send &send)
{
	std::string name = std::string(REMOVABLE_PREFIX) + send.messenger->name;
	Module *module = send.call->getModule();
	Function *function = module->getFunction(name);
	IRBuilder<> builder(module->getContext());
	Type *word = builder.getPtrTy();
	FunctionType *type = FunctionType::get(StructType::get(word, word),
					       { word, word }, false);
	CallInst *stand_in;

	if (function)
		return function;
	function = Function::Create(type, Function::LinkOnceODRLinkage, name,
				    module);
	function->setVisibility(Function::HiddenVisibility);
	function->addFnAttr(Attribute::AlwaysInline);
	function->setDoesNotThrow();

	builder.SetInsertPoint(
		BasicBlock::Create(module->getContext(), "", function));
	stand_in = builder.CreateCall(type, send.call->getCalledOperand(),
				      { function->getArg(0),
					function->getArg(1) });
	builder.CreateUnreachable();
	add_probe({ stand_in, send.messenger, 0 });

	Value *results[] = { stand_in->getCalledOperand(),
			     stand_in->getArgOperand(0) };

	builder.SetInsertPoint(stand_in->getParent());
	stand_in->getNextNode()->eraseFromParent();
	stand_in->eraseFromParent();
	builder.CreateAggregateRet(results, 2);
	return function;
}

/* A linker that has not loaded the plugin inlines the function. */
void add_removable_probe(const Send &send)
{
	IRBuilder<> builder(send.call);
	Value *choice = builder.CreateCall(probe_function(send),
					   { send.subject(), send.selector() });

	send.call->setCalledOperand(builder.CreateExtractValue(choice, 0));
	send.call->setArgOperand(send.first,
				 builder.CreateExtractValue(choice, 1));
}

static void take_back(CallInst *choice, Function *messenger)
{
	for (User *user : make_early_inc_range(choice->users())) {
		auto *part = cast<ExtractValueInst>(user);

		part->replaceAllUsesWith(part->getIndices()[0] ?
						 choice->getArgOperand(0) :
						 messenger);
		part->eraseFromParent();
	}
	choice->eraseFromParent();
}

void take_back_probes(Module &module)
{
	for (Function &function : module) {
		StringRef name = function.getName();

		if (name.consume_front(REMOVABLE_PREFIX))
			for (User *user :
			     make_early_inc_range(function.users()))
				take_back(cast<CallInst>(user),
					  module.getFunction(name));
	}
}
