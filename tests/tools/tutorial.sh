#!/bin/bash
# SPDX-License-Identifier: MIT
# Types the tutorial's commands, and checks what it says of their output.
. "$(dirname "$0")/../guest/tap.sh"

export PKG_CONFIG_PATH=$KOBJC_BUILD/lib/pkgconfig

kobjc-run() {
	command kobjc-run --guest uml --timeout 300 "$@"
}

clang() {
	command "$CLANG" "$@"
}

# Leaves the output of the commands that use a guest, or grep, in output1, output2...
type_commands() {
	local line number=0 file

	while read -r -u 3 line; do
		file=/dev/null
		[[ $line != kobjc-run* && $line != grep* ]] || file=output$((++number))
		eval "$line" >"$file"
	done 3< <(sed -n 's/^    \$ //p' "$KOBJC_SOURCE/Documentation/tutorial.rst")
}

test_it_goes_as_the_page_says() {
	cp "$KOBJC_SOURCE/userspace/examples/slow-launch.m" .
	type_commands

	expect_in output1 'before main .* \+\[Primes load\]$'
	expect_in output1 '^Primes +its \+load'
	expect_in output2 '^Hello\.$'
	expect mentions "$(grep -c Primes output2)" 0
	expect_in output3 '^168$'
	expect_in output3 'later .* \+\[Primes initialize\]$'
	expect_in launch.json '"\+\[Primes initialize\]"'

	expect_in output4 '%  -\[GSCInlineString hash\]$'
	expect 'messages that a summary counts' \
		"$(awk '$2 == "all" { print ($1 > 50000) }' output4)" 1
	expect "the first sort's share" "$(awk -F: -v all="$(wc -l <messages)" '
		/sortUsing/ && !sort { sort = $1 }
		/Path depth/ { print (($1 - sort) / all > 2 / 3); exit }' output6)" 1
	expect narrowed "$(grep -c '\[XADUnarchiver ' output7)" 3
}

run_cases
