// SPDX-License-Identifier: MIT
/* Finding the sends in a function. */
#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/Triple.h>

#include "send.hh"

static const Messenger messengers[] = {
	{ "objc_msgSend", false, false },
	{ "objc_msgSend_fpret", false, false },
	{ "objc_msgSend_fp2ret", false, false },
	{ "objc_msgSend_stret", false, true },
	{ "objc_msgSendSuper2", true, false },
	{ "objc_msgSendSuper2_stret", true, true },
};

/* C code can call a messenger through any cast. */
static bool has_receiver_and_selector(const Send &send)
{
	const CallBase *call = send.call;
	Triple target(call->getModule()->getTargetTriple());

	if (call->getCallingConv() != CallingConv::C ||
	    call->arg_size() < send.first + 2)
		return false;
	/* On arm64 the result's address has a register of its own. */
	if (!target.isAArch64() &&
	    call->hasStructRetAttr() != send.messenger->stret)
		return false;
	for (unsigned int i = send.first; i < send.first + 2; i++) {
		if (!call->getArgOperand(i)->getType()->isPointerTy() ||
		    call->isPassPointeeByValueArgument(i) ||
		    call->paramHasAttr(i, Attribute::StructRet))
			return false;
	}
	return true;
}

std::optional<Send> as_send(Instruction &instruction)
{
	auto *call = dyn_cast<CallBase>(&instruction);

	if (!call || !isa<Function>(call->getCalledOperand()))
		return std::nullopt;
	for (const Messenger &messenger : messengers) {
		Send send = { call, &messenger, call->hasStructRetAttr() };

		if (call->getCalledOperand()->getName() == messenger.name &&
		    has_receiver_and_selector(send))
			return send;
	}
	return std::nullopt;
}

SmallVector<Send> sends_in(Function &function)
{
	SmallVector<Send> sends;

	for (Instruction &instruction : instructions(function))
		if (std::optional<Send> send = as_send(instruction))
			sends.push_back(*send);
	return sends;
}

GlobalVariable *loaded_from(Value *value, StringRef section)
{
	auto *load = dyn_cast<LoadInst>(value);
	auto *variable =
		load ? dyn_cast<GlobalVariable>(load->getPointerOperand()) :
		       nullptr;

	if (variable && variable->getSection() == section &&
	    variable->hasInitializer())
		return variable;
	return nullptr;
}
