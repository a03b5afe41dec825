#!/bin/bash
# SPDX-License-Identifier: MIT
# What needs no module: the command line, the manual pages and the build.
. "$(dirname "$0")/../guest/tap.sh"

# misused CAUSE ARG...
misused() {
	expect_status 2 kobjc "${@:2}"
	expect output "$(<out)" ''
	expect_in err "^kobjc: .*$1"
	expect_in err "^Try 'kobjc --help'"
}

make_without_libraries() {
	env -u MAKEFLAGS PKG_CONFIG_LIBDIR="$PWD" PKG_CONFIG_PATH= \
		make -C "$KOBJC_SOURCE" B="$PWD/build" "$@"
}

test_help_and_version() {
	expect_status 0 kobjc --version
	expect version "$(<out)" "kobjc $(kobjc-run --version | cut -d' ' -f2)"
	expect_status 0 kobjc class --help
	expect_in out '^Usage: kobjc ps'
	expect_status 1 sh -c 'kobjc --help >/dev/full'
	expect_in err 'cannot write standard output'
}

test_wrong_usage() {
	misused 'start with ps'
	misused "unknown command 'top.x1b'" $'top\e'
	misused 'unrecognized option' ps --wide
	misused 'ps has no option --dot' ps --dot
	misused 'ps takes no operand' ps 1
	misused 'class takes a PID and a NAME' class 1
	misused 'exclude each other' classes --json --dot 1
	misused 'profile takes a COMMAND' profile --json --
	misused 'trace takes a PID, or -- and a COMMAND' trace ./program input
	misused 'trace takes a PID, or -- and a COMMAND' trace --summary --
	misused 'a COMMAND needs -- before it' trace ./program
	misused 'N must be a number' trace 1 --count 0
	misused 'seconds must be from' sample --seconds 0 1
	misused 'only with a PID' heap --seconds 1 -- true
	misused 'buffer-size of at most 65536' trace --buffer-size 65537 1
	misused 'changes has no option --summary' changes --summary 1
	misused 'KIB must be a number' profile --buffer-size 0 true
	for pid in '' 0 4294967297; do
		misused 'PID must be a number' classes "$pid"
	done
}

test_without_the_module_it_says_what_to_do() {
	[[ ! -e /dev/kobjc && ! -e /sys/class/kobjc ]] ||
		skip 'this machine has the module'

	expect_status 1 kobjc ps
	expect_in err 'no /dev/kobjc: .*modprobe kobjc.*kobjc-run'
	expect_status 1 kobjc classes $$
	expect_in err 'no /dev/kobjc'
	expect_status 125 kobjc profile --trace timeline touch ran
	expect_in err 'no /dev/kobjc'
	expect_status 125 kobjc trace -- touch ran
	expect_in err 'no /dev/kobjc'
	expect made "$(find . -name timeline -o -name ran)" ''
}

test_manual_pages_have_every_option() {
	local command option

	for command in kobjc kobjc-run; do
		expect_status 0 groff -man -ww -Tascii -P-cbou -rHY=0 \
			"$KOBJC_SOURCE/userspace/tools/$command.1"
		expect warnings "$(<err)" ''
		"$command" --help | grep -oE -- '--[a-z-]+' >options
		expect_in options --version
		while read -r option; do
			expect_in out "^ {7}(-., )?$option( |$)"
		done <options
	done
}

# completions WORD...: what Tab offers for the last.
completions() {
	local COMP_WORDS=(kobjc "$@") COMP_CWORD=$#

	# shellcheck source=../../userspace/tools/kobjc.bash
	. "$KOBJC_SOURCE/userspace/tools/kobjc.bash"
	_kobjc kobjc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	printf '%s\n' "${COMPREPLY[@]}" | sort
}

test_completion_offers_what_each_command_takes() {
	local command option

	kobjc --help >help
	grep -oE -- '--[a-z-]+' help | grep -vE 'help|version' | sort -u >options
	expect commands "$(completions '' | grep -v ^-)" \
		"$(sed -En 's/^  ([a-z]+)  .*/\1/p' help | sort)"
	for command in $(completions '' | grep -v ^-); do
		while read -r option; do
			kobjc "$command" "$option" --help --help >/dev/null 2>err || true
			grep -q 'has no option' err || echo "$option"
		done <options >taken
		expect "options of $command" "$(completions "$command" --)" "$(<taken)"
	done
	expect 'a command' "$(completions heap -- kobjc-ru)" kobjc-run
}

test_make_goes_on_without_the_libraries() {
	expect_status 0 make_without_libraries -n all
	expect_in out 'bin/kobjc-run'
	expect_in out 'not building the kobjc command'
	expect compiled "$(grep -c userspace/tools/ out)" 0

	expect_status 2 make_without_libraries install-tools DESTDIR="$PWD/stage"
	expect_in err 'needs .*libjansson-dev .*libtracefs-dev'
}

run_cases
