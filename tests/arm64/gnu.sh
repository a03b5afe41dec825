#!/bin/bash
# SPDX-License-Identifier: MIT
# The share of tests/gnu that .ci/run has time for on arm64.
. "$(dirname "$0")/../gnu/compare.sh"

compilers=(gcc)
compare_programs forwarding

test_unar_unpacks_a_zip() {
	expect_same 0 unar "$programs/archive.zip"
	diff -r "$programs/contents" ours/contents
}

run_cases
