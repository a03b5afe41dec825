// SPDX-License-Identifier: MIT
/* The pass plugin for one release of LLVM: where its work goes in the pipeline. */
#include <llvm/Config/llvm-config.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif
#include <llvm/Transforms/Scalar/DCE.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "guard.hh"
#include "probe.hh"

/* Few passes follow ours, so it tidies up after itself. */
static void tidy(Function &function, FunctionAnalysisManager &analyses,
		 bool has_guards)
{
	FunctionPassManager passes;

	EliminateUnreachableBlocks(function);
	analyses.invalidate(function, PreservedAnalyses::none());
	if (function.hasOptNone())
		return;
	passes.addPass(SROAPass(SROAOptions::PreserveCFG));
	passes.addPass(DCEPass());
	if (has_guards)
		passes.addPass(JumpThreadingPass(GUARD_THREADING_LIMIT));
	passes.run(function, analyses);
}

static void rewrite_sends(Module &module, ModuleAnalysisManager &manager)
{
	FunctionAnalysisManager &analyses =
		manager.getResult<FunctionAnalysisManagerModuleProxy>(module)
			.getManager();
	DenseMap<CallBase *, Guesses> guesses = guess_methods(module, analyses);

	for (Function &function : module) {
		bool has_guards = add_guards(function, guesses);
		SmallVector<Send> others = sends_in(function);

		for_each(others, add_probe);
		if (has_guards || !others.empty())
			tidy(function, analyses, has_guards);
	}
}

/* clang gives a module this flag when it compiles it for -flto=full. */
static bool awaits_linker(const Module &module)
{
	auto *thin = mdconst::extract_or_null<ConstantInt>(
		module.getModuleFlag("ThinLTO"));

	return thin && thin->isZero();
}

static void compile(Module &module, ModuleAnalysisManager &manager)
{
	if (!awaits_linker(module)) {
		rewrite_sends(module, manager);
		return;
	}
	for (Function &function : module)
		for_each(sends_in(function), add_removable_probe);
}

static void start_link(Module &module, ModuleAnalysisManager &)
{
	take_back_probes(module);
}

namespace
{
template <void work(Module &, ModuleAnalysisManager &)>
struct KobjcInline : PassInfoMixin<KobjcInline<work>> {
	static PreservedAnalyses run(Module &module,
				     ModuleAnalysisManager &manager)
	{
		work(module, manager);
		return PreservedAnalyses::none();
	}

	/* Also at -O0. */
	static bool isRequired()
	{
		return true;
	}
};

/* What else a callback is told differs between releases. */
template <void work(Module &, ModuleAnalysisManager &)>
constexpr auto add_pass = [](ModulePassManager &passes, auto...) {
	passes.addPass(KobjcInline<work>());
};
} // namespace

/* Last, so that inlining and ARC's optimizer still see ordinary sends. */
static void register_passes(PassBuilder &builder)
{
	builder.registerOptimizerLastEPCallback(add_pass<compile>);
	builder.registerFullLinkTimeOptimizationEarlyEPCallback(
		add_pass<start_link>);
	builder.registerFullLinkTimeOptimizationLastEPCallback(
		add_pass<rewrite_sends>);
}

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo
llvmGetPassPluginInfo()
{
	return { LLVM_PLUGIN_API_VERSION, "kobjc-inline", KOBJC_VERSION,
		 register_passes };
}
