#!/bin/bash
# SPDX-License-Identifier: MIT
# The API of GCC's runtime, on that runtime and on ours.
. "$(dirname "$0")/compare.sh"

compare_programs additions bundles classes cxx-ivars encodings forwarding \
	load-order methods properties protocols selectors

test_both_compilers_in_one_process() {
	expect_same 0 "$programs/gcc/bundles" "$programs/clang/libinner.so"
	expect_in ours/stdout 'from the inner bundle'
}

# GCC's library crashes when that +load returns.
test_a_bundle_is_loaded_inside_a_load_method() {
	start_afresh
	run_on ours "$programs/gcc/bundles" libnesting.so
	expect status "$(<ours/status)" 0
	sed -n '/^+load Host(Nesting)/,/CLASS(Inner)/p' ours/stdout >nested
	diff -u - nested <<-'END'
		+load Host(Nesting)
		+load Root(Inner)
		+load Inner
		callback Inner()
		callback Root(Inner)
		!dlopen("libinner.so", RTLD_NOW) = 0
		[[CLASS(Inner) new] name] = from the inner bundle
	END
	expect callbacks "$(grep -c 'callback Host(Nesting)' ours/stdout)" 1
}

test_what_goes_wrong_on_the_other_library() {
	kobjc-run --gnu "$programs/gcc/beyond"
}

check_programs gcc/{data-names,loading,results} clang/results

run_cases
