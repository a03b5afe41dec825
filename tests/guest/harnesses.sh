#!/bin/bash
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016 # the scripts under test expand what is quoted here
# check.h, tap.sh and harness.py lose no failed check, wherever it is made.
. "$(dirname "$0")/tap.sh"

# expect_program STATUS STATEMENTS: runs them as a case, and then an empty case.
expect_program() {
	"$CC" -D_GNU_SOURCE -I"$KOBJC_SOURCE/tests/runtime" -x c -o program - <<-END
		#include "check.h"
		static int answer = 1;
		static void die(void)
		{
			CHECK_EQ(answer, 1);
			fputs("kobjc[1]: gone\n", stderr);
			abort();
		}
		static void nest(void) { run_child(die); }
		TEST(first) { $2; }
		TEST(second) { }
		int main(int argc, char **argv) { return run_tests(argc, argv); }
	END
	expect_status "$1" ./program
	expect_verdicts "$1"
}

# expect_script STATUS COMMANDS: the same for tap.sh.
expect_script() {
	expect_status "$1" bash -c ". '$KOBJC_SOURCE/tests/guest/tap.sh'
		test_first() { $2; }; test_second() { true; }; run_cases"
	expect_verdicts "$1"
}

expect_verdicts() {
	local first='ok 1 first'

	(($1 == 0)) || first="not $first"
	expect verdicts "$(grep -E '^(not )?ok' out)" "$first"$'\nok 2 second'
}

test_check_in_a_child_that_dies() {
	expect_program 0 'CHECK_FATAL(die, "gone")'
	expect_program 1 'answer = 2; CHECK_FATAL(die, "gone")'
	expect_program 1 'answer = 2; CHECK_QUIET(nest)'
	expect_program 1 'if (!fork()) { CHECK(0); raise(SIGKILL); } wait(NULL)'
}

test_expectation_in_a_subshell() {
	expect_script 0 'expect a 1 1 | cat'
	expect_script 1 'expect a 1 2 | cat'
	expect_script 1 'echo "$(expect_in absent word)"'
	expect_script 1 'expect_status 0 false & wait'
	expect_script 1 'false; true'
}

test_script_without_cases() {
	expect_status 1 bash -c ". '$KOBJC_SOURCE/tests/guest/tap.sh'; run_cases"
}

test_python_that_would_check_nothing() {
	local run='import harness; harness.run_cases'

	export PYTHONPATH=$KOBJC_SOURCE/tests/tools
	expect_status 0 python3 -B -c "$run({'test_one': int})"
	expect_status 1 python3 -B -O -c "$run({'test_one': int})"
	expect_status 1 python3 -B -c "$run({})"
}

run_cases
