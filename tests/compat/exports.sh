#!/bin/bash
# SPDX-License-Identifier: MIT
# Today's libraries export all that the released ones did.
. "$(dirname "$0")/release.sh"

# exports LIBRARY: each name and version. A program may hold its own copy of a
# variable, so a variable's size is a part of the promise.
exports() {
	readelf --dyn-syms --wide "$1" | awk '
		$1 ~ /^[0-9]+:$/ && $7 != "UND" {
			sub(/@@/, "@", $8)
			print $8, $4 == "OBJECT" ? $3 " bytes" : "code"
		}' | sort
}

# expect_exports RELEASE LIBRARY FUNCTION
expect_exports() {
	exports "$1/build/lib/$2" >released
	exports "$KOBJC_BUILD/lib/$2" >today
	expect_in released "^$3(@.*)? code$"
	expect_in released ' [0-9]+ bytes$'
	expect missing "$(comm -23 released today)" ''
}

test_libkobjc_has_lost_or_resized_no_symbol() {
	expect_exports "$first" libkobjc.so.1 objc_msgSend
	expect_exports "$second" libkobjc.so.1 _objc_update_guard
}

test_libobjc_has_lost_or_resized_no_symbol() {
	expect_exports "$second" kobjc/gnu/libobjc.so.4 objc_msg_lookup
}

run_cases
