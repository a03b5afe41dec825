#!/bin/bash
# SPDX-License-Identifier: MIT
# Python as a host, with the module and without it.
. "$(dirname "$0")/../guest/tap.sh"

python=(/usr/bin/python3 -IBS "$KOBJC_SOURCE/tests/building/host.py")
built=$KOBJC_BUILD/tests/building

# check_host RUNTIME LIBRARY
check_host() {
	expect_status 0 "${python[@]}" "$@"
	expect output "$(cat out err)" 42

	expect_status 0 unshare --mount sh -c 'mount -t tmpfs none /dev && "$@"' - "${python[@]}" "$@"
	expect_in out '^cannot use /dev/kobjc: No such file.*kobjc-run$'
	expect errors "$(<err)" ''
}

test_apples_abi() {
	check_host "$KOBJC_BUILD/lib/libkobjc.so.1" "$built/O2/libidle.so"
}

test_gccs_abi() {
	check_host "$KOBJC_BUILD/lib/kobjc/gnu/libobjc.so.4" "$built/gnu/libidle.so"
}

run_cases
