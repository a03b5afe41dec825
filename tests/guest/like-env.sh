#!/bin/bash
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016 # the guest's shell expands what is quoted here
# A command cannot tell kobjc-run from env.
. "$(dirname "$0")/tap.sh"

uml() {
	kobjc-run --guest uml --timeout 300 -- "$@"
}

test_true_is_silent() {
	expect_status 0 uml true
	expect output "$(cat out err)" ''
}

test_arguments() {
	local arguments=('' 'a b' $'\n\t\377' '"$x*' --guest "$(seq 9000)")

	cmp <(uml printf '%s\0' "${arguments[@]}") \
		<(printf '%s\0' "${arguments[@]}")
}

test_environment() {
	local variables=('odd-name=1' $'LINES=a\nb' 'EMPTY=')

	env -i KOBJC_CACHE="${KOBJC_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kobjc}" \
		"${variables[@]}" "$KOBJC_BUILD/bin/kobjc-run" --guest uml env -0 |
		grep -zv '^KOBJC_\(CACHE\|MODULE\)=' >got
	cmp got <(printf '%s\0' "${variables[@]}")
}

test_directory_and_umask() {
	mkdir 'a b,c'
	cd 'a b,c'
	umask 027
	expect directory "$(uml sh -c 'echo text >file; pwd -P')" "$(pwd -P)"
	expect file "$(cat file) $(stat -c %a file)" 'text 640'
}

test_streams_carry_any_bytes_and_stay_apart() {
	head -c 1000000 /dev/urandom >bytes
	uml tee /dev/stderr <bytes >out 2>err
	cmp bytes out
	cmp bytes err
}

test_slow_reader_loses_nothing() {
	cmp <(uml seq 500000 | { sleep 1; cat; }) <(seq 500000)
}

test_merged_streams_keep_their_order() {
	uml sh -c 'for i in $(seq 100); do echo $i; echo $i >&2; done' >out 2>&1
	cmp out <(seq 100 | sed p)
}

test_output_arrives_before_the_end() {
	local line

	coproc uml cat
	echo ping >&"${COPROC[1]}"
	read -r line <&"${COPROC[0]}"
	expect answer "$line" ping
}

test_unread_input_stays() {
	seq 3000 >lines
	{ uml true; uml sh -c 'read -r x'; cat; } <lines >out
	cmp out <(seq 2 3000)
	seq 3000 | { uml dd bs=1 count=5000 status=none; cat; } >out
	cmp out lines
}

test_closed_input() {
	expect output "$(uml echo text <&-)" text
}

test_reader_that_leaves_gives_sigpipe() {
	uml yes | head -n 1 >out
	expect status "${PIPESTATUS[0]}" 141
}

test_full_disk_is_reported() {
	expect_status 125 sh -c 'kobjc-run --guest uml echo text >/dev/full'
	expect_in err 'No space left'
}

test_exit_status() {
	expect_status 42 uml sh -c 'exit 42'
	expect_status 134 uml sh -c 'kill -ABRT $$'
	expect_status 127 uml no-such-command
	expect_in err 'no-such-command: No such file'
	expect_status 126 uml /etc/passwd
}

test_signal_reaches_the_command() {
	local status=0

	mkfifo ready
	kobjc-run --guest uml sh -c \
		'trap "exit 7" TERM; echo; sleep 60 & wait' >ready &
	read -r <ready
	kill $!
	wait $! || status=$?
	expect status $status 7
}

test_background_process_does_not_hold_the_guest() {
	expect_status 0 uml sh -c 'sleep 1000 &'
}

test_terminal() {
	# At the end of its input, script would type ^D.
	mkfifo silent
	script -qec "stty rows 11 cols 77; kobjc-run --guest uml sh -c \
		'test -t 0 -a -t 1 -a -t 2 && stty size'; stty -a" \
		/dev/null <>silent >out
	expect_in out $'^11 77\r$'
	expect_in out ' icanon '
}

test_control_c() {
	coproc script -qec "kobjc-run --guest uml sh -c \
		'trap \"exit 9\" INT; echo ready; read x'" /dev/null
	local status=0 pid=$!

	read -r <&"${COPROC[0]}"
	printf '\3' >&"${COPROC[1]}"
	wait $pid || status=$?
	expect status $status 9
}

test_mounts_and_network() {
	uml sh -c 'id -u; ls /sys/class/net; cat /sys/class/net/lo/flags \
		/sys/fs/cgroup/cgroup.subtree_control
		ls -d /sys/kernel/tracing/events /dev/kobjc' | xargs >out
	expect guest "$(cat out)" \
		'0 lo 0x9 memory /dev/kobjc /sys/kernel/tracing/events'
}

test_usable_device_needs_no_guest() {
	expect_status 0 uml sh -c 'echo $$; exec kobjc-run sh -c "echo \$\$"'
	expect processes "$(uniq -c out | awk '{ print $1 }')" 2
	expect_status 124 uml kobjc-run --timeout 1 sleep 60
}

test_bad_usage() {
	expect_status 125 kobjc-run
	expect_status 125 kobjc-run --guest xen true
	expect_in err "unknown guest 'xen'"
	expect_status 125 kobjc-run --guest uml --kernel 6.1 true
	expect_status 125 kobjc-run --timeout soon true
	expect_in err "whole number.*'soon'"
}

run_cases
