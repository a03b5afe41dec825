#!/bin/bash
# SPDX-License-Identifier: MIT
# gdb gives a whole backtrace from anywhere in a cold send.
. "$(dirname "$0")/../guest/tap.sh"

# Puts each backtrace on one line, innermost first.
fold_backtraces() {
	awk '/^#0 / && stack { print stack; stack = "" }
		/^#0 / { depth = 0 }
		$1 == "#" depth {
			sub(/^#[0-9]+ +/, "")
			sub(/ \(.*/, "")
			stack = stack $0 " < "
			depth++
		}
		END { print stack }'
}

test_every_stop_leads_to_main() {
	expect_status 0 gdb -q -batch -nx -iex 'set auto-load off' \
		-x "$KOBJC_SOURCE/tests/tools/backtrace.gdb" \
		"$KOBJC_BUILD/tests/tools/O2/cold"
	fold_backtraces <out >stacks

	expect broken "$(grep -v 'send_cold < main < $' stacks)" ''
	expect unknown "$(grep -E '\?\?|Backtrace stopped' out)" ''
	expect_in stacks '^objc_msgSend < send_cold'
	expect_in stacks '^kobjc_trampoline < send_cold'
	expect_in stacks '^kobjc_miss < kobjc_trampoline < send_cold'
	expect_in stacks '^(__GI___)?ioctl < .* kobjc_trampoline < send_cold'
	expect_in stacks '^\+\[Cold initialize\] < .* kobjc_trampoline < send_cold'
	expect_in stacks '^\+\[Cold resolveClassMethod:\] < .* kobjc_trampoline < send_cold'
	expect_in stacks '^resolved_answer < send_cold'
}

run_cases
