#!/bin/bash
# SPDX-License-Identifier: MIT
# Services limit their virtual size, and the arena counts towards it.
. "$(dirname "$0")/compare.sh"

program=$programs/gcc/address-space

test_the_arena_adds_little() {
	start_afresh
	run_on stock "$program" 0
	run_on ours "$program" 0
	(($(<ours/stdout) - $(<stock/stdout) <= 4))
}

test_a_real_program_runs_under_a_limit() {
	ulimit -v $((256 << 10))
	expect_same 0 lsar -j "$programs/archive.zip"
}

test_the_arena_grows_for_names() {
	LD_LIBRARY_PATH=$gnu_directory expect_status 0 "$program" 33
}

run_cases
