#!/bin/bash
# SPDX-License-Identifier: MIT
# What differs by kernel, on Debian's own 6.1 with two CPUs.
. "$(dirname "$0")/../guest/tap.sh"

launcher=$KOBJC_BUILD/tests/tools/O0/launcher
subject=$KOBJC_BUILD/tests/tools/O0/subject

# start_subject [NAME=VALUE...]: sets pid. It ends when the case closes its input.
start_subject() {
	coproc exec env "$@" "$subject"
	pid=$!
	read -r -u "${COPROC[0]}"
	read -r -u "${COPROC[0]}"
	trap 'input=${COPROC[1]}; exec {input}>&-; wait' EXIT
}

# The descriptor gets past a private checkout.
kobjc_as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups \
		/proc/self/fd/3 "$@" 3<"$KOBJC_BUILD/bin/kobjc"
}

test_a_stopped_process_is_inspected() {
	local classes

	start_subject
	kill -STOP "$pid"
	{ kobjc ps && kobjc classes "$pid" && kobjc class "$pid" Base; } >text || true
	kill -CONT "$pid"

	classes=$(sed -n 's/^kobjc-classes:\t//p' "/proc/$pid/fdinfo/"*)
	expect_in text "^ *$pid +$classes .* subject$"
	expect_in text '^  Stuck +initializing on thread [0-9]+; awaited by thread [0-9]+$'
	expect_in text '^  -\[Base left\] at \w+, runs -\[Base right\]$'
}

test_yama_is_obeyed() {
	local scope=/proc/sys/kernel/yama/ptrace_scope

	[ -e $scope ] || skip 'this kernel has no Yama'
	start_subject USER_ID=65534 TRACEABLE=
	echo 1 >$scope
	kobjc_as_nobody ps >text 2>&1 || true
	kobjc_as_nobody classes "$pid" >>text 2>&1 || true
	echo 0 >$scope
	expect_in text "^ *$pid .* subject$"
	expect_in text 'only by someone who may ptrace it'

	expect_status 0 kobjc_as_nobody classes "$pid"
	expect_in out '^  Idle +unrealized$'
}

test_without_its_main_thread_a_process_is_inspected_since_6_9() {
	start_subject HEADLESS=
	until grep -q zombie "/proc/$pid/status"; do sleep 0.1; done
	expect_status 0 kobjc ps
	expect_in out "^ *$pid .* subject$"
	if printf '%s\n' 6.9 "$(uname -r)" | sort --version-sort --check=quiet; then
		expect_status 0 kobjc classes "$pid"
		expect_in out '^  Idle +unrealized$'
	else
		expect_status 1 kobjc classes "$pid"
		expect_in err 'main thread .* has exited, so inspecting it needs Linux 6.9'
	fi
}

test_perf_records_them() {
	local event

	perf record -q --no-buildid --no-bpf-event --synth=no -e 'kobjc:*' \
		-o /dev/shm/kobjc.perf "$launcher"
	perf script -F event,trace -i /dev/shm/kobjc.perf >events
	rm /dev/shm/kobjc.perf
	for event in /sys/kernel/tracing/events/kobjc/kobjc_*; do
		expect_in events "kobjc:${event##*/}: "
	done
	expect_in events 'cause=subclass name=Parent detail=Outer$'
}

test_profile_reads_every_cpu() {
	expect_status 0 kobjc profile -- taskset 1 "$launcher"
	expect_in out 'before main .* \+\[Extended\(Extra\) load\]$'
	expect_status 0 kobjc profile -- taskset 2 "$launcher"
	expect_in out '^Inner +the message self, in \+\[Outer load\]$'
}

test_profile_patches_the_kernel_on_one_cpu() {
	local before

	before=$(dmesg | grep -cE 'CPU ?1 (is now offline|killed)') || true
	expect_status 0 kobjc profile -- nproc
	expect CPUs "$(head -n 1 out)" 2
	expect 'times offline' \
		$(($(dmesg | grep -cE 'CPU ?1 (is now offline|killed)') - before)) 2
	expect 'CPUs afterwards' "$(</sys/devices/system/cpu/online)" 0-1
}

# There the library answers each send from a memo, and not from a table.
test_sends_under_thread_sanitizer_are_traced() {
	local answer said tracer

	coproc exec "$KOBJC_BUILD/tests/tools/O2/talker-tsan"
	pid=$!
	trap 'input=${COPROC[1]}; exec {input}>&-; wait' EXIT
	echo send send >&"${COPROC[1]}"
	for _ in 1 2 3; do read -r -u "${COPROC[0]}"; done

	exec {said}< <(timeout 60 kobjc trace --selector pong --count 2 -o out "$pid" 2>&1)
	tracer=$!
	read -r -u "$said"
	echo send send >&"${COPROC[1]}"
	for _ in 1 2; do read -r -u "${COPROC[0]}" answer; done
	wait $tracer
	expect answer "$answer" 104
	expect messages "$(grep -c -- '-\[Base pong\]$' out)" 2
}

run_cases
