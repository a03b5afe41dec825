#!/bin/bash
# SPDX-License-Identifier: MIT
# kobjc-run takes a program with a sanitizer to a guest in which it can start.
. "$(dirname "$0")/../guest/tap.sh"

test_qemu_is_chosen() {
	expect_status 0 kobjc-run env ASAN_OPTIONS=detect_leaks=0 \
		"$KOBJC_BUILD/tests/debug/O0/freed-asan" nothing
	expect_in out '^0x[0-9a-f]+$'
}

test_asking_for_uml_gets_advice() {
	local sanitizer

	echo 'int main(void) { return 0; }' >empty.c
	for sanitizer in address thread; do
		gcc -fsanitize=$sanitizer empty.c -o $sanitizer
		expect_status 0 kobjc-run --guest uml true ./$sanitizer
		expect_in err "^kobjc-run: ./$sanitizer has a sanitizer.*--guest qemu$"
	done
	gcc empty.c -o plain
	head -c 100 address >truncated && chmod +x truncated
	expect_status 0 kobjc-run --guest uml true ./plain ./truncated empty.c .
	expect advice "$(grep sanitizer err)" ''
}

run_cases
