#!/bin/bash
# SPDX-License-Identifier: MIT
# As runtime.sh, for the programs that should also be run on two CPUs.
. "$(dirname "$0")/compare.sh"

# Starting a program is slow under emulation, and the compiler is beside the point.
[[ $KOBJC_TEST_GROUP == uml ]] || compilers=(gcc)

compare_programs exceptions fork initialize threads
run_cases
