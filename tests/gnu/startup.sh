#!/bin/bash
# SPDX-License-Identifier: MIT
# Start-up in any order.
. "$(dirname "$0")/compare.sh"

built=$programs/startup
export LD_LIBRARY_PATH=$gnu_directory:$built

# expect_report CLASS PROGRAM [LIBRARY...]
expect_report() {
	expect_status 0 "$built/$2" "$1" "${@:3}"
	expect report "$(tail -n 2 out | xargs)" "$1 7 Protocol"
}

test_a_library_that_was_linked_without_the_runtime() {
	expect_report Underlinked main-underlinked
}

test_libraries_that_need_each_other_load_one_after_the_other() {
	expect_report Hen main libhen.so
	expect order "$(grep -o ': [01]$' out | xargs)" ': 0 : 1'
	expect_same 0 "$built/main-cycle" Hen
}

test_a_thread_opens_a_bundle_during_the_launch() {
	expect_report Plain main-launch
}

test_a_bundle_outlasts_dlclose_and_its_thread() {
	expect_report Plain main libplain.so
}

test_a_thread_that_opened_a_bundle_ends_without_the_loader() {
	expect_status 0 "$built/ending" libplain.so
}

test_a_start_that_fails_lets_exit_handlers_run() {
	expect_status 1 "$built/ending"
	expect_in err /dev/kobjc
}

test_the_runtime_is_opened_after_static_tls_has_run_out() {
	tee tls{1..200}.so <"$built/libtls.so" >/dev/null
	THEN_OPEN=libplain.so expect_report Plain main ./tls*.so
	expect_in out 'no static TLS is left'
}

run_cases
