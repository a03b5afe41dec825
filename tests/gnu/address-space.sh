#!/bin/bash
# SPDX-License-Identifier: MIT
# Services limit their virtual size, and the arena counts towards it.
. "$(dirname "$0")/compare.sh"

program=$programs/gcc/address-space

test_the_arena_adds_little() {
	start_afresh
	run_on stock "$program" 0
	run_on ours "$program" 0
	(($(<ours/stdout) - $(<stock/stdout) <= 34))
}

test_a_real_program_runs_under_a_limit() {
	ulimit -v $((256 << 10))
	expect_same 0 lsar -j "$programs/archive.zip"
}

test_a_full_arena_names_the_remedy() {
	export LD_LIBRARY_PATH=$gnu_directory
	expect_status 134 "$program" 33
	expect_in err 'limit of 33554432 bytes in the arena \(KOBJC_ARENA_MB\)$'
	KOBJC_ARENA_MB=128 expect_status 0 "$program" 33
}

test_the_size_is_chosen() {
	local size

	export LD_LIBRARY_PATH=$gnu_directory
	size=$(KOBJC_ARENA_MB='' "$program" 0)
	expect least "$(KOBJC_ARENA_MB=1 "$program" 0)" $((size - 31))
	expect most "$(KOBJC_ARENA_MB=2048 "$program" 0)" $((size + 2016))
}

test_a_bad_size_is_refused() {
	local size

	export LD_LIBRARY_PATH=$gnu_directory
	for size in 0 -1 2049 64M lots 99999999999999999999; do
		KOBJC_ARENA_MB=$size expect_status 1 "$program" 0
		expect_in err 'KOBJC_ARENA_MB must be a whole number from 1 to 2048$'
	done
}

run_cases
