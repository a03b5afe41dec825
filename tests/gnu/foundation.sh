#!/bin/bash
# SPDX-License-Identifier: MIT
# A program of ours on Debian's GNUstep Base, and what kobjc shows of it.
. "$(dirname "$0")/compare.sh"

test_gnustep_base_behaves_the_same() {
	expect_same 0 "$programs/gcc/foundation"
	expect_in ours/stdout '\[person origin\].* = the bundle$'
}

test_kobjc_shows_its_classes() {
	local line pid

	mkfifo input output
	kobjc-run --gnu "$programs/gcc/foundation" wait <input >output &
	pid=$!
	exec 3>input 4<output
	while read -r line <&4 && [[ $line != 'done' ]]; do :; done

	kobjc ps >processes
	expect_in processes "^ *$pid +[0-9]{3} .* foundation$"
	kobjc classes $pid >listing
	expect_in listing '^  Person +initialized'
	expect_in listing '^    GSKVOPerson +initialized'
	expect_in listing '^  NSXMLParser +unrealized'
	kobjc class $pid Person >detail
	expect_in detail 'frameAt:scale:'
	exec 3>&-
	wait $pid
}

test_kobjc_profiles_its_launch() {
	kobjc-run --gnu kobjc profile -- "$programs/gcc/foundation" >report 2>&1
	expect_in report '\+\[Person load\]'
	expect_in report '\+\[NSObject initialize\]'
}

run_cases
