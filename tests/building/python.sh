#!/bin/bash
# SPDX-License-Identifier: MIT
# Python as a host, with the module and without it.
. "$(dirname "$0")/../guest/tap.sh"

host=(/usr/bin/python3 -IBS "$KOBJC_SOURCE/tests/building/host.py"
	"$KOBJC_BUILD/lib/libkobjc.so.1" "$KOBJC_BUILD/tests/building/O2/libidle.so")

test_with_the_module() {
	expect_status 0 "${host[@]}"
	expect output "$(cat out err)" 42
}

test_without_the_module() {
	expect_status 0 unshare --mount sh -c 'mount -t tmpfs none /dev && "$@"' - "${host[@]}"
	expect_in out '^cannot use /dev/kobjc: No such file.*kobjc-run$'
	expect errors "$(<err)" ''
}

run_cases
