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

# Where the page sleeps, wait for as long as its program takes to get stuck.
sleep() {
	until [[ $(kobjc ps) == *lsar ]] && grep -q '^State:.S' "/proc/$!/status"; do
		command sleep 0.1
	done
}
export -f sleep

without_numbers() {
	sed -E 's/[0-9][0-9.]*/N/g; s/ +/ /g; s/^ //' "$@"
}

# For the commands that use a guest, leaves the output in output1, output2..., and
# what the page shows of it in shown1, shown2...
type_commands() {
	local line number=0 is_output=

	while IFS= read -r -u 3 line; do
		case $line in
		'    $ kobjc-run'*)
			is_output=yes
			number=$((number + 1))
			: >"shown$number"
			eval "${line#*$ }" >"output$number" || echo $? >"status$number"
			;;
		'    $ '*) eval "${line#*$ }" >/dev/null ;;
		'    ...') ;;
		'    '*) [[ ! $is_output ]] || echo "$line" >>"shown$number" ;;
		*) is_output= ;;
		esac
	done 3<"$KOBJC_SOURCE/Documentation/tutorial.rst"
}

# expect_shown NUMBER
expect_shown() {
	[[ -s shown$1 ]]
	expect "lines of shown$1 that were not printed" "$(without_numbers "shown$1" |
		grep -vxFf <(without_numbers "output$1"))" ''
}

test_it_goes_as_the_page_says() {
	local number

	cp "$KOBJC_SOURCE/userspace/examples/slow-launch.m" .
	# yes ends by SIGPIPE.
	set +o pipefail
	type_commands

	expect_in output1 'before main .* \+\[Primes load\]$'
	expect_in output1 '^Primes +its \+load'
	expect_in output2 '^Hello\.$'
	expect mentions "$(grep -c Primes output2)" 0
	expect_in output3 '^168$'
	expect_in output3 'later .* \+\[Primes initialize\]$'
	expect_in launch.json '"\+\[Primes initialize\]"'

	for number in 4 6 7; do
		expect_shown $number
	done
	expect failures "$(grep -H . status*)" $'status5:1\nstatus7:139'
}

test_the_leak_is_as_the_page_says() {
	ldd /usr/bin/plparse >libraries
	grep -qF libgnustep-base.so.1.28 libraries || skip 'only GNUstep 1.28 is known to have it'
	expect_shown 5
	expect 'what leaks most' "$(awk 'NR == 2 { print $1, $3 }' output5)" \
		'3001 GSMutableDictionary'
	expect_in output5 '^ +1000 +[0-9]+  GSMutableArray$'
}

run_cases
