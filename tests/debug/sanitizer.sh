#!/bin/bash
# SPDX-License-Identifier: MIT
# AddressSanitizer reports a message to a freed object as a use after free.
. "$(dirname "$0")/../guest/tap.sh"

programs=$KOBJC_BUILD/tests/debug
export LD_LIBRARY_PATH=$KOBJC_BUILD/lib/kobjc/gnu
# A symbolizer is slow under emulation, and the libraries have no frame pointers.
export ASAN_OPTIONS=symbolize=0:detect_leaks=0:fast_unwind_on_malloc=0

# expect_frame PROGRAM HEADING FUNCTION: the backtrace under that heading has it.
expect_frame() {
	sed -n "/$2/,/^\$/s|.*($1+\(0x[0-9a-f]*\)).*|\1|p" err | addr2line -fe "$1" >functions
	expect_in functions "$3"
}

test_a_message_is_a_use_after_free() {
	local program

	for program in "$programs"/{O0/freed-asan,gnustep/freed-asan}; do
		expect_status 1 "$program" send
		expect_in err "heap-use-after-free on address 0x0*$(cut -c3- out) "
		expect_frame "$program" '^READ of size 8' 'Gate.*check'
		expect_frame "$program" '^freed by' 'discard'
	done
}

test_so_is_a_second_release() {
	expect_status 1 "$programs/O0/freed-asan" release
	expect_in err "heap-use-after-free on address 0x0*$(cut -c3- out) "
}

test_other_faults_are_reported_as_before() {
	expect_status 1 "$programs/O0/freed-asan" wild
	expect_in err 'AddressSanitizer: SEGV on unknown address 0x0*2 '
}

test_zombies_are_not_leaks() {
	OBJC_ZOMBIES=YES ASAN_OPTIONS=symbolize=0:detect_leaks=1 \
		LSAN_OPTIONS=use_stacks=0:use_registers=0 \
		expect_status 0 "$programs/O0/freed-asan" nothing
}

run_cases
