#!/bin/bash
# SPDX-License-Identifier: MIT
# A kernel that goes wrong fails the run, whatever the command's own status.
. "$(dirname "$0")/tap.sh"

export KOBJC_MODULE_SOURCE=$KOBJC_SOURCE/tests/guest/faulty

# expect_fault FAULT [OPTION...]
expect_fault() {
	expect_status 125 kobjc-run --guest uml "${@:2}" sh -c \
		"echo $1 >/sys/module/kobjc/parameters/fault; true"
}

test_warning() {
	expect_fault warn
	expect_in err 'WARNING: .*commit_fault'
	expect_in err 'kernel reported a fault'
}

test_oops() {
	expect_fault oops
	expect_in err 'commit_fault'
}

test_hang() {
	expect_fault hang --hang-timeout 4
	expect_in err 'the guest hangs'
}

test_module_left_in_use() {
	expect_fault pin
	expect_in err 'cannot be unloaded'
}

test_module_that_does_not_load() {
	expect_status 125 kobjc-run --guest uml --param fault=unknown true
	expect_in err 'cannot load .*kobjc.ko: Invalid argument'
}

test_report_that_does_not_panic() {
	expect_status 125 kobjc-run --guest uml sh -c \
		'echo "<3>BUG: sleeping function called" >/dev/kmsg'
	expect_status 0 kobjc-run --guest uml sh -c \
		'echo "<3>kobjc: a class named BUG: x" >/dev/kmsg'
}

test_kmemleak_must_keep_working() {
	local say='echo "<4>kmemleak: Cannot allocate $*" >/dev/kmsg'

	expect_status 125 kobjc-run --guest uml sh -c "$say" sh \
		a kmemleak_object structure
	expect_status 0 kobjc-run --guest uml sh -c "$say" sh \
		a scan area, scanning the full object
}

test_time_limit() {
	KOBJC_TIMEOUT=1 expect_status 124 kobjc-run --guest uml sleep 600
	expect_in err 'time limit of 1 s'
}

run_cases
