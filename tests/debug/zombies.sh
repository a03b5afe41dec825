#!/bin/bash
# SPDX-License-Identifier: MIT
# OBJC_ZOMBIES, on both libraries and under GNUstep.
. "$(dirname "$0")/../guest/tap.sh"

programs=$KOBJC_BUILD/tests/debug
export OBJC_ZOMBIES=YES LD_LIBRARY_PATH=$KOBJC_BUILD/lib/kobjc/gnu
ulimit -c 0

# expect_report BUILD HOW MESSAGE: the program's last line of output is the address.
expect_report() {
	expect_status 134 "$programs/$1/freed" "$2"
	expect "report of $1" "$(sed -n '1s/^kobjc\[[0-9]*\]: //p' err)" \
		"${3/ADDRESS/$(tail -n 1 out)}"
}

expect_refused() {
	expect_report "$1" "$2" "$3: message sent to freed instance ADDRESS"
}

test_a_message_is_named_with_a_backtrace() {
	local build offset

	for build in O0 O2 gcc clang gnustep; do
		expect_refused $build send '-[Ticket number]'
		expect_in err '#0 -\[Gate check:\] \(.*/freed\+0x[0-9a-f]+\)$'
		expect_in err '#1 main '
	done
	offset=$(sed -n 's/.*#0 .*+\(0x.*\))/\1/p' err)
	addr2line -e "$programs/gnustep/freed" "$offset" >place
	expect_in place "freed.m:$(grep -n 'ticket number' "$KOBJC_SOURCE/tests/debug/freed.m" |
		cut -d: -f1)\b"
}

test_an_uncaught_exception_has_a_backtrace_before_gnustep_exits() {
	expect_status 1 "$programs/gnustep/freed" range
	expect_in err '#[0-9]+ -\[GSArray objectAtIndex:\] \(.*libgnustep-base'
	expect_in err 'Uncaught exception NSRangeException'
}

test_every_kind_of_send_is_caught() {
	local build

	for build in O2 gcc gnustep; do
		expect_refused $build stret '-[Ticket box]'
		expect_refused $build release '-[Ticket release]'
		expect_report $build dispose 'instance ADDRESS of Ticket is freed twice'
		expect_report $build class 'the class of a freed instance is used'
	done
}

test_weak_references_and_blocks() {
	expect_refused O2 weak '-[Ticket allowsWeakReference]'
	expect_refused O2 block '-[__NSMallocBlock__ hash]'
}

test_a_pool_of_gnusteps_releases_its_own_object_again() {
	expect_refused gnustep pool '-[GSMutableArray release]'
}

test_correct_programs_run_as_before() {
	local build

	for build in O2 gcc gnustep; do
		expect_status 0 "$programs/$build/freed" nothing
		expect errors "$(<err)" ''
	done
	expect_status 0 "$KOBJC_BUILD/examples/story"
	diff -u "$KOBJC_SOURCE/tests/runtime/expected/story.txt" out
	OBJC_ZOMBIES=NO lsar -L "$KOBJC_BUILD/tests/gnu/archive.zip" >wanted
	expect_status 0 lsar -L "$KOBJC_BUILD/tests/gnu/archive.zip"
	diff -u wanted out
}

test_without_the_variable_objects_are_freed() {
	local build

	for build in O2 gcc gnustep; do
		OBJC_ZOMBIES=NO expect_status 139 "$programs/$build/freed" send
	done
}

run_cases
