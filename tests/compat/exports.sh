#!/bin/bash
# SPDX-License-Identifier: MIT
# Today's library exports all that the released one did.
. "$(dirname "$0")/release.sh"

# exports BUILD: each name and version. A program may hold its own copy of a
# variable, so a variable's size is a part of the promise.
exports() {
	readelf --dyn-syms --wide "$1/lib/libkobjc.so.1" | awk '
		$1 ~ /^[0-9]+:$/ && $7 != "UND" {
			sub(/@@/, "@", $8)
			print $8, $4 == "OBJECT" ? $3 " bytes" : "code"
		}' | sort
}

test_no_symbol_is_lost_or_resized() {
	exports "$release/build" >released
	exports "$KOBJC_BUILD" >today
	expect_in released '^objc_msgSend(@.*)? code$'
	expect_in released '^OBJC_CLASS_._NSObject(@.*)? [0-9]+ bytes$'
	expect missing "$(comm -23 released today)" ''
}

run_cases
