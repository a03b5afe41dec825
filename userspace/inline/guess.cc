// SPDX-License-Identifier: MIT
/*
 * Guessing which method a send will run. The IR has no Objective-C types, so
 * this goes by the names that clang gives to methods and classes.
 */
#include <map>

#include <llvm/ADT/StringMap.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "guess.hh"

/* In instructions of IR. Documentation/inline.rst states these. */
enum {
	MAX_METHOD_SIZE = 24,
	/* What a guard adds to the probe. */
	GUARD_SIZE = 16,
	MIN_BUDGET = 4096,
	BUDGET_PERCENT = 10,
};

namespace
{
/* A class or a metaclass. With no name, it is not known which. */
struct ClassName {
	StringRef name;
	bool meta = false;
};

struct Method {
	ClassName cls;
	StringRef selector;
	Function *function;
};

struct Candidate {
	CallBase *call;
	Guesses guesses;
};

/* By the depth of their loops, deepest first. */
using Candidates = std::multimap<unsigned int, Candidate, std::greater<>>;
using MethodsBySelector = StringMap<SmallVector<Method, 1>>;
} // namespace

/* From a name such as "-[Class(Category) selector]". */
static std::optional<Method> as_method(Function &function)
{
	StringRef name = function.getName();
	bool meta = name.consume_front("\1+[");

	if (!meta && !name.consume_front("\1-["))
		return std::nullopt;
	return Method{ { name.split(' ').first.split('(').first, meta },
		       name.split(' ').second.split(']').first,
		       &function };
}

static ClassName as_class(const Value *value)
{
	StringRef name = value->getName();

	if (name.consume_front("OBJC_CLASS_$_"))
		return { name, false };
	if (name.consume_front("OBJC_METACLASS_$_"))
		return { name, true };
	return {};
}

static ClassName superclass_of(Module &module, ClassName cls)
{
	GlobalVariable *variable =
		module.getNamedGlobal(("OBJC_CLASS_$_" + cls.name).str());

	if (!variable || !variable->hasInitializer())
		return {};
	return { as_class(variable->getInitializer()->getAggregateElement(1))
			 .name,
		 cls.meta };
}

static StringRef selector_of(const Send &send)
{
	GlobalVariable *ref = loaded_from(send.selector(), "objc_selrefs");
	auto *name = ref ? dyn_cast<GlobalVariable>(ref->getInitializer()) :
			   nullptr;
	auto *text =
		name && name->hasInitializer() ?
			dyn_cast<ConstantDataArray>(name->getInitializer()) :
			nullptr;

	return text && text->isCString() ? text->getAsCString() : "";
}

/* The receiver of a call that returns it, or an instance of it. */
static Value *origin_of(CallBase *call)
{
	StringRef name = call->getCalledOperand()->getName();

	if (std::optional<Send> send = as_send(*call)) {
		name = selector_of(*send);
		if (name == "new" || name == "alloc" ||
		    name.starts_with("init"))
			return send->subject();
	}
	if (name.starts_with("objc_alloc") || name == "objc_opt_new")
		return call->getArgOperand(0);
	return nullptr;
}

/* Knows self, a class that is named, and a new instance of either. */
static ClassName class_of(Value *receiver, Function &caller)
{
	std::optional<Method> method = as_method(caller);
	bool is_instance = false;
	ClassName cls;

	/* Code that is never reached may have a call that uses itself. */
	for (int step = 0; step < 8 && isa<CallBase>(receiver); step++) {
		auto *call = cast<CallBase>(receiver);

		if (call->getIntrinsicID() == Intrinsic::objc_retain) {
			receiver = call->getArgOperand(0);
		} else if (Value *origin = origin_of(call)) {
			receiver = origin;
			is_instance = true;
		}
	}

	if (GlobalVariable *ref = loaded_from(receiver, "objc_classrefs"))
		cls = { as_class(ref->getInitializer()).name, true };
	else if (method && receiver == caller.getArg(caller.hasStructRetAttr()))
		cls = method->cls;
	return { cls.name, cls.meta && !is_instance };
}

/* clang stores the current class to a struct objc_super just before the send. */
static ClassName superclass_for(const Send &send)
{
	for (Instruction *at = send.call; at; at = at->getPrevNode()) {
		auto *store = dyn_cast<StoreInst>(at);
		GlobalVariable *ref =
			store ? loaded_from(store->getValueOperand(),
					    "objc_superrefs") :
				nullptr;

		if (ref)
			return superclass_of(*at->getModule(),
					     as_class(ref->getInitializer()));
	}

	/* Out of a loop, the store may have been moved. */
	std::optional<Method> method = as_method(*send.call->getFunction());

	return method ? superclass_of(*send.call->getModule(), method->cls) :
			ClassName();
}

/* The method that a known class inherits, or else all that could be meant. */
static Guesses likely_methods(const Send &send, ArrayRef<Method> methods)
{
	ClassName cls =
		send.messenger->to_super ?
			superclass_for(send) :
			class_of(send.subject(), *send.call->getFunction());
	bool is_known = !cls.name.empty(), meta = cls.meta;
	Guesses guesses;

	for (; !cls.name.empty();
	     cls = superclass_of(*send.call->getModule(), cls)) {
		/* A category follows its class, and wins. */
		for (const Method &method : reverse(methods))
			if (method.cls.name == cls.name &&
			    method.cls.meta == meta)
				return { method.function };
	}
	if (is_known || send.messenger->to_super)
		return {};

	for (const Method &method : methods)
		if (!method.cls.meta && method.function->getFunctionType() ==
						send.call->getFunctionType())
			guesses.push_back(method.function);
	return guesses.size() <= MAX_GUESSES ? guesses : Guesses();
}

/*
 * One with a send of its own is left alone: that send may be guessed where it
 * is. Nor may the caller's frame grow, or be taken for the method's.
 */
static bool is_worth_inlining(Function &method)
{
	if (method.getInstructionCount() > MAX_METHOD_SIZE ||
	    method.hasFnAttribute(Attribute::NoInline) ||
	    method.hasPersonalityFn() || !isInlineViable(method).isSuccess())
		return false;
	return none_of(instructions(method), [](Instruction &instruction) {
		auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
		Intrinsic::ID id = intrinsic ? intrinsic->getIntrinsicID() :
					       Intrinsic::not_intrinsic;

		return as_send(instruction) || isa<AllocaInst>(instruction) ||
		       id == Intrinsic::returnaddress ||
		       id == Intrinsic::addressofreturnaddress ||
		       id == Intrinsic::frameaddress;
	});
}

static bool can_inline(CallBase *call, Function *method,
		       FunctionAnalysisManager &analyses)
{
	Function *caller = call->getFunction();

	return method->getFunctionType() == call->getFunctionType() &&
	       method->hasStructRetAttr() == call->hasStructRetAttr() &&
	       !method->isVarArg() && is_worth_inlining(*method) &&
	       AttributeFuncs::areInlineCompatible(*caller, *method) &&
	       analyses.getResult<TargetIRAnalysis>(*caller).areInlineCompatible(
		       caller, method);
}

static unsigned int loop_depth(CallBase *call,
			       FunctionAnalysisManager &analyses)
{
	return analyses.getResult<LoopAnalysis>(*call->getFunction())
		.getLoopDepth(call->getParent());
}

static void add_candidates(Function &function, const MethodsBySelector &methods,
			   FunctionAnalysisManager &analyses,
			   Candidates &candidates)
{
	if (function.hasOptNone() || function.hasOptSize() ||
	    function.hasFnAttribute(Attribute::Cold))
		return;

	for (const Send &send : sends_in(function)) {
		auto named = methods.find(selector_of(send));
		Guesses guesses;

		if (named == methods.end() || send.call->isMustTailCall() ||
		    send.call->isNoInline())
			continue;
		guesses = likely_methods(send, named->second);
		erase_if(guesses, [&](Function *method) {
			return !can_inline(send.call, method, analyses);
		});
		if (!guesses.empty())
			candidates.insert({ loop_depth(send.call, analyses),
					    { send.call, guesses } });
	}
}

DenseMap<CallBase *, Guesses> guess_methods(Module &module,
					    FunctionAnalysisManager &analyses)
{
	long budget =
		std::max<long>(MIN_BUDGET, (long)module.getInstructionCount() *
						   BUDGET_PERCENT / 100);
	DenseMap<CallBase *, Guesses> chosen;
	Candidates candidates;
	MethodsBySelector methods;

	/* No list has the address of a method that is marked objc_direct. */
	for (Function &function : module)
		if (std::optional<Method> method = as_method(function))
			if (!function.isDeclaration() &&
			    function.hasAddressTaken())
				methods[method->selector].push_back(*method);
	for (Function &function : module)
		add_candidates(function, methods, analyses, candidates);

	for (const Candidate &candidate : make_second_range(candidates)) {
		budget -= GUARD_SIZE;
		for (Function *method : candidate.guesses)
			budget -= method->getInstructionCount();
		if (budget < 0)
			break;
		chosen[candidate.call] = candidate.guesses;
	}
	return chosen;
}
