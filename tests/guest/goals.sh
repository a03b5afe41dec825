#!/bin/bash
# SPDX-License-Identifier: MIT
# Which tests the make goals run, and how .ci/run adds them up.
. "$(dirname "$0")/tap.sh"

run_make() {
	make -sC "$KOBJC_SOURCE" B="$KOBJC_BUILD" "$@"
}

# planned ARGUMENT...: prints GROUP:PATH for each test that make would run.
planned() {
	run_make -n "$@" | sed -n 's/.*tests\/run.py.* --kunit/--kunit/p' |
		tr -s ' \t' '\n' | awk '
			sub(/^--/, "") { group = $0; next }
			{ print group == "kunit" ? $0 ":kunit" : group ":" $0 }' | sort
}

test_quick_tests_and_the_rest_make_up_all() {
	planned test >quick
	planned test-all EXCEPT='uml: host:' >rest
	planned test-all >all
	expect groups "$(cut -d: -f1 quick | sort -u | xargs)" 'host uml'
	expect_in rest '^debug:kunit$'
	sort quick rest | diff all -
}

test_words_select_and_exclude() {
	expect tests "$(planned test-all T='reload.sh uml:tests/kunit' EXCEPT=qemu | xargs)" \
		'debug:tests/guest/reload.sh uml:kunit'
}

test_help_names_real_goals() {
	run_make help | awk '/^  / { print $1 }' | sort >named
	{ run_make -p help; run_make -p help ARCH=arm64; } | sed -n 's/^\.PHONY: //p' | tr ' ' '\n' | sort -u >goals
	expect_in named '^test-all$'
	expect 'unknown goals' "$(comm -23 named goals)" ''
	expect 'unnamed tests' "$(comm -13 named goals | grep ^test)" ''
}

# expect_ci STATUS LAST_LINE OUTPUT_OF_TEST OUTPUT_OF_TEST_ALL [STATUS_OF_LINT]
expect_ci() {
	mkdir -p tree/.ci mocks
	cp "$KOBJC_SOURCE/.ci/run" tree/.ci
	ln -sf /bin/true tree/.ci/packages
	cat >mocks/make <<-END
		#!/bin/sh
		case \$1 in
		test) echo $3 ;;
		test-all) echo $4 ;;
		test-share) echo 10 passed, 0 failed ;;
		*) exit ${5-0} ;;
		esac
	END
	chmod +x mocks/make
	PATH=$PWD/mocks:$PATH expect_status "$1" tree/.ci/run
	expect 'last line' "$(tail -n 1 out)" "$2"
}

test_ci_adds_up_all_runs() {
	local good='3 passed, 0 failed, 1 skipped'

	expect_ci 0 '17 passed, 0 failed' "$good" '4 passed, 0 failed'
	expect_ci 1 '14 passed, 2 failed' '1 passed, 2 failed' "$good"
	expect_ci 1 '13 passed, 1 failed' "$good" 'a compiler error'
	expect_ci 1 '13 passed, 1 failed' '0 passed, 0 failed' "$good"
	expect_ci 1 '16 passed, 1 failed' "$good" "$good" 1
}

run_cases
