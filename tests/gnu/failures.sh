#!/bin/bash
# SPDX-License-Identifier: MIT
# What libobjc.so.4 cannot run, it refuses in one line.
. "$(dirname "$0")/../guest/tap.sh"

programs=$KOBJC_BUILD/tests/gnu/gcc
gnu=$KOBJC_BUILD/lib/kobjc/gnu/libobjc.so.4
apple=$KOBJC_BUILD/lib/libkobjc.so.1
ulimit -c 0

# expect_line STATUS PATTERN COMMAND...
expect_line() {
	expect_status "$1" env LD_LIBRARY_PATH="${gnu%/*}" "${@:3}"
	expect_in err "^kobjc\[[0-9]+\]: .*$2"
	expect lines "$(cat out err | wc -l)" 1
}

test_metadata_of_another_version() {
	expect_status 0 kobjc-run --gnu "$programs/malformed" none
	expect_line 134 'version 9, and libobjc.so.4 reads version 8' \
		"$programs/malformed" version
	expect_line 134 'a protocol of version 3' "$programs/malformed" 'protocol version'
}

test_a_program_for_the_gnustep_abi() {
	expect_line 134 'other-abi has Objective-C metadata of version 9' "$programs/other-abi"
}

test_malformed_metadata() {
	local fault

	for fault in 'module size' 'symbol table' selector class metaclass \
		{class,superclass,category}' name' {method,ivar,protocol}' list'; do
		expect_line 134 "malformed Objective-C metadata: bad $fault$" \
			"$programs/malformed" "$fault"
	done
	expect_line 134 'Spoiled is its own ancestor' "$programs/malformed" cycle
	expect_line 134 'its ancestor Absent is not loaded' "$programs/malformed" orphan
}

test_both_libraries() {
	local both="cannot use both $apple and $gnu"

	expect_line 1 "$both" "$programs/opener" "$gnu" "$apple"
	expect_line 1 "$both" "$programs/opener" "$apple" "$gnu"
	expect_line 1 "$both" "$programs/opener-gnu" "$apple"
	expect_line 1 "$both" "$programs/opener-apple" "$gnu"
	expect_line 1 "$both" "$programs/opener-gnu-apple"
	expect_line 1 "$both" "$programs/opener-apple-gnu"
}

test_no_device() {
	local hide=(unshare --mount sh -c 'mount -t tmpfs none /dev && exec "$@"' sh)

	expect_line 1 'cannot use /dev/kobjc: .*module is loaded.*sandbox' "${hide[@]}" "$programs/classes"
	expect_line 1 'cannot use /dev/kobjc: .*module is loaded.*sandbox' "${hide[@]}" lsar
}

run_cases
