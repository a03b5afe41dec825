// SPDX-License-Identifier: MIT
/*
 * Running the body of a guessed method at the send:
 *
 *	if (cls == guard.cls && *guard.imp == method)
 *		the method's body;
 *	else if ((imp = search(cls, guard.key)) == method)
 *		the method's body;
 *	else
 *		the call;
 *
 * An open guard's key matches no bucket, so a send that gets past it comes to
 * _objc_update_guard(). That either points it to the class's bucket, or closes
 * it for good by making the selector its key. See lib/apple/send/guard.c.
 */
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "guard.hh"
#include "probe.hh"

/* Programs carry these, so they are promised: see Documentation/inline.rst. */
enum { GUARD_CLASS = 0, GUARD_IMP = 8, GUARD_KEY = 16, OPEN_KEY = 2 };

/* Sends are neighbours with no more instructions than this between them. */
enum { MAX_GAP = 8 };

/*
 * The odds that a guard holds, and that a search ends in a call, which lay the
 * blocks out. Neighbours get a straight path of each kind. A lone send keeps its
 * search close by.
 */
enum { STRAIGHT_ODDS = 200, LONE_ODDS = 3, CALL_ODDS = 8 };

namespace
{
/* Where a guessed method is called directly, until it is inlined there. */
struct Body {
	Function *method;
	CallBase *call;
};

/* The block in which the paths of a send meet again, and the likely one. */
struct Join {
	BasicBlock *block;
	BasicBlock *body;
};
} // namespace

/* A send may see a class and not yet its bucket, so that starts out readable. */
static GlobalVariable *add_guard_variable(Probe &probe, Module &module)
{
	auto *type = ArrayType::get(probe.getPtrTy(), 4);
	auto *guard = new GlobalVariable(module, type, false,
					 GlobalVariable::PrivateLinkage,
					 nullptr, "kobjc.guard");
	Constant *none = Constant::getNullValue(probe.getPtrTy());
	Constant *key = ConstantExpr::getIntToPtr(probe.getInt64(OPEN_KEY),
						  probe.getPtrTy());

	guard->setInitializer(
		ConstantArray::get(type, { none, guard, key, none }));
	guard->setAlignment(Align(32));
	return guard;
}

/* Saves the registers itself, so that no send has to be ready for the call. */
static Function *update_function(Module &module)
{
	static const char name[] = "kobjc.update_guard";
	Function *function = module.getFunction(name);
	IRBuilder<> builder(module.getContext());
	SmallVector<Type *> words(3 + MAX_GUESSES, builder.getPtrTy());
	auto *type = FunctionType::get(builder.getVoidTy(), words, false);
	FunctionCallee update =
		module.getOrInsertFunction("_objc_update_guard", type);

	if (function)
		return function;
	cast<Function>(update.getCallee())->addFnAttr(Attribute::NonLazyBind);

	function = Function::createWithDefaultAttr(
		type, Function::InternalLinkage, 0, name, &module);
	function->setCallingConv(CallingConv::PreserveMost);
	function->addFnAttr(Attribute::NoInline);
	function->addFnAttr(Attribute::Cold);
	function->setDoesNotThrow();
	builder.SetInsertPoint(
		BasicBlock::Create(module.getContext(), "", function));
	builder.CreateCall(update, SmallVector<Value *>(make_pointer_range(
					   function->args())));
	builder.CreateRetVoid();
	return function;
}

/* Goes to the body of the method that @imp is. Goes on if it is none of them. */
static void branch_to_bodies(Probe &probe, Value *imp, ArrayRef<Body> bodies,
			     unsigned int right, unsigned int wrong)
{
	MDNode *weights =
		MDBuilder(probe.getContext()).createBranchWeights(right, wrong);

	for (const Body &body : bodies) {
		BasicBlock *next = probe.add_block("kobjc.other");

		probe.CreateCondBr(probe.CreateICmpEQ(imp, body.method),
				   body.call->getParent(), next, weights);
		probe.SetInsertPoint(next);
	}
}

static void update_if_open(Probe &probe, Value *key, Value *guard, Value *cls,
			   ArrayRef<Body> bodies)
{
	Function *update = update_function(*probe.fallback->getModule());

	probe.require(probe.CreateICmpEQ(
			      probe.CreatePtrToInt(key, probe.getInt64Ty()),
			      probe.getInt64(OPEN_KEY)),
		      probe.fallback, 1);
	probe.CreateCall(update,
			 { guard, cls, probe.load_selector(),
			   bodies.front().method, bodies.back().method })
		->setCallingConv(update->getCallingConv());
	probe.CreateBr(probe.fallback);
}

static bool follows(const Join &join, CallBase *call)
{
	BasicBlock *block = call->getParent();

	return join.block && block == join.block &&
	       std::distance(block->getFirstNonPHIIt(), call->getIterator()) <=
		       MAX_GAP;
}

/*
 * A wrong guess would cost two jumps, away from the body and back. So a send
 * whose neighbour has just made a call passes its own guard by. Jump threading
 * then leaves two straight paths, one of bodies and one of calls.
 */
static Value *ran_body(const Join &join)
{
	IRBuilder<> builder(join.block, join.block->begin());
	PHINode *ran = builder.CreatePHI(builder.getInt1Ty(), 2);

	for (BasicBlock *from : predecessors(join.block))
		ran->addIncoming(builder.getInt1(from == join.body), from);
	return ran;
}

/* Leaves the send and a call of each method in blocks that nothing leads to. */
static SmallVector<Body, MAX_GUESSES> add_bodies(const Send &send,
						 const Guesses &guesses)
{
	SmallVector<Body, MAX_GUESSES> bodies;

	for (Function *method : guesses) {
		BasicBlock *head = send.call->getParent();
		CallBase &call = versionCallSite(*send.call, method, nullptr);

		changeToUnreachable(head->getTerminator());
		call.setCalledFunction(method);
		bodies.push_back({ method, &call });
	}
	return bodies;
}

static Join add_guard(const Send &send, const Guesses &guesses,
		      const Join &previous, SmallVectorImpl<Body> &all_bodies)
{
	Value *ran = follows(previous, send.call) ? ran_body(previous) :
						    nullptr;
	BasicBlock *head = send.call->getParent();
	SmallVector<Body, MAX_GUESSES> bodies = add_bodies(send, guesses);
	BasicBlock *body = bodies.front().call->getParent();
	Probe probe(send, head->getTerminator());
	Value *guard = add_guard_variable(probe, *head->getModule());
	BasicBlock *search = probe.add_block("kobjc.search");
	BasicBlock *absent = probe.add_block("kobjc.absent");
	PHINode *classes = PHINode::Create(probe.getPtrTy(), 3, "", search);
	const AtomicOrdering acquire = AtomicOrdering::Acquire;
	Value *cls, *key, *imp;
	auto go_to_search = [&](Value *cls) {
		classes->addIncoming(cls, probe.GetInsertBlock());
		probe.CreateBr(search);
	};

	if (ran) {
		BasicBlock *after_call = probe.add_block("kobjc.after_call");

		probe.require(ran, after_call, STRAIGHT_ODDS);
		IRBuilderBase::InsertPointGuard restore(probe);

		probe.SetInsertPoint(after_call);
		go_to_search(probe.load_class());
	}

	cls = probe.load_class();
	classes->addIncoming(cls, probe.GetInsertBlock());
	probe.require(probe.CreateICmpEQ(
			      cls, probe.load_word(guard, GUARD_CLASS,
						   AtomicOrdering::Unordered)),
		      search, ran ? STRAIGHT_ODDS : LONE_ODDS);
	imp = probe.load_word(probe.load_word(guard, GUARD_IMP, acquire), 0,
			      acquire);
	branch_to_bodies(probe, imp, bodies, Probe::ALMOST_ALWAYS, 1);
	go_to_search(cls);

	probe.SetInsertPoint(search);
	key = probe.load_word(guard, GUARD_KEY, AtomicOrdering::Monotonic);
	imp = probe.search(classes, key, absent);
	branch_to_bodies(probe, imp, bodies, 1, CALL_ODDS);
	probe.deliver(imp, key);

	probe.SetInsertPoint(absent);
	update_if_open(probe, key, guard, classes, bodies);

	for (const Body &each : bodies) {
		probe.SetInsertPoint(each.call);
		each.call->setArgOperand(send.first, probe.receiver);
		each.call->setArgOperand(send.first + 1, probe.load_selector());
	}
	all_bodies.append(bodies);
	return { body->getSingleSuccessor(), body };
}

static void inline_body(const Body &body)
{
	InlineFunctionInfo info;

	/* An ivar's offset is constant only once its class has had a message. */
	for (Instruction &instruction : instructions(*body.method))
		instruction.setMetadata(LLVMContext::MD_invariant_load,
					nullptr);
	/* If it fails, the direct call stays. */
	(void)InlineFunction(*body.call, info, true);
}

bool add_guards(Function &function,
		const DenseMap<CallBase *, Guesses> &guesses)
{
	SmallVector<Body> bodies;
	Join join = {};

	for (const Send &send : sends_in(function)) {
		auto found = guesses.find(send.call);

		if (found != guesses.end())
			join = add_guard(send, found->second, join, bodies);
	}
	for_each(bodies, inline_body);
	return !bodies.empty();
}
