#!/bin/bash
# SPDX-License-Identifier: MIT
# Programs that were linked with a release pass their own tests on today's
# module and libraries.
. "$(dirname "$0")/release.sh"

# The case of each program that tests what has since been changed on purpose.
declare -A outdated=(
	# class_setSuperclass() now refuses to let ivars overlap.
	[changes]=new_superclass_redirects_super_and_slides_nothing
	# It wants one line on stderr, and a backtrace now follows.
	[exceptions]=an_uncaught_exception_reaches_the_handler_or_aborts
	# madvise() is now the one way to regain a file descriptor.
	[sandbox-kobjc-gnu]=without_madvise_the_device_is_opened_again
)

# leave_out CASE: takes its result and its failed checks out of the file "out".
leave_out() {
	awk -v name="$1" '
		/^(not )?ok / { if ($NF != name) print held $0; held = ""; next }
		{ held = held $0 "\n" }
		END { printf "%s", held }' out >rest
	mv rest out
}

# expect_pass PROGRAM
expect_pass() {
	local status=0 left_out=${outdated[${1##*/}]-}
	local library=$KOBJC_BUILD/lib/libkobjc.so.1

	[[ $1 != *-gnu ]] || library=$KOBJC_BUILD/lib/kobjc/gnu/libobjc.so.4
	rm -f loaded.*
	LD_LIBRARY_PATH=${library%/*} LD_DEBUG=libs LD_DEBUG_OUTPUT=$PWD/loaded \
		"$1" >out 2>&1 || status=$?
	cat out
	if [[ $left_out ]]; then
		leave_out "$left_out"
		expect_in out '^1\.\.'
		expect 'failed cases' "$(grep '^not ok' out)" ''
	else
		expect status $status 0
	fi
	expect_in out '^ok '
	# The first release's check.h forgets a failure in a child that then dies.
	expect 'failed checks' "$(grep -E '^# [^ ]+:[0-9]+: ' out)" ''
	expect library "$(sed -n 's/.*calling init: \(.*objc\.so\.[14]\)$/\1/p' loaded.* |
		sort -u)" "$library"
}

# patchelf moves the note, which the released library could not follow.
test_todays_library_runs_a_program_after_patchelf() {
	local built=$first/build/tests/runtime/O2 file

	cp "$built"/{categories,libroot.so} .
	for file in categories libroot.so; do
		patchelf --set-rpath "$PWD:$built:$(printf '/elsewhere%.0s' {1..99})" $file
	done
	expect_pass ./categories
}

test_a_released_library_names_both_versions() {
	local release

	for release in "$first" "$second"; do
		LD_LIBRARY_PATH=$release/build/lib expect_status 1 \
			"$release/build/tests/runtime/O2/categories"
		expect_in err 'the module has ABI version [0-9]+ and the library needs [0-9]+; '
	done
}

while read -r program; do
	name=${program#"$KOBJC_BUILD"/release/}
	name=${name:0:7}_${name#*/build/tests/}
	eval "test_${name//[\/-]/_}() { expect_pass ${program@Q}; }"
done < <(cat "$first/programs" "$second/programs")

run_cases
