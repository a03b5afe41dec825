#!/bin/bash
# SPDX-License-Identifier: MIT
# As runtime.sh, for the programs that should also be run on two CPUs.
. "$(dirname "$0")/compare.sh"

# Starting a program is slow under emulation, and the compiler is beside the point.
[[ $KOBJC_TEST_GROUP == uml ]] || compilers=(gcc)

compare_programs exceptions fork initialize threads
check_programs gcc/{signals,waits}

test_seeded_sequences() {
	local seeds=12

	[[ $KOBJC_TEST_GROUP == uml ]] || seeds=2
	expect_same 0 "$programs/gcc/sequences" $seeds
	expect 'seeds that ended well' "$(grep -c 'exit status 0, signal 0' ours/stdout)" $seeds
}

run_cases
