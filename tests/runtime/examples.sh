#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Each example prints what the file of its name in expected/ holds.

number=0
status=0
for name in hello story client; do
	number=$((number + 1))
	if output=$("$KOBJC_BUILD/examples/$name" 2>&1) &&
		printf '%s\n' "$output" |
		diff -u "tests/runtime/expected/$name.txt" - >&2; then
		echo "ok $number $name"
	else
		echo "not ok $number $name"
		status=1
	fi
done
echo "1..$number"
exit $status
