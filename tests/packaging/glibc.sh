#!/bin/bash
# SPDX-License-Identifier: MIT
# The versions of glibc that the README asks for are those that the binaries need.
. "$(dirname "$0")/../guest/tap.sh"

newest_needed() {
	readelf --version-info "$@" | grep -oP 'Name: GLIBC_\K[0-9.]+' | sort -V | tail -n 1
}

# promised WHAT: the version in the README's "glibc VERSION for the WHAT".
promised() {
	tr -s '\n ' ' ' <"$KOBJC_SOURCE/README.md" | grep -oP "glibc \K[0-9.]+(?= for the $1)"
}

test_libraries() {
	expect glibc "$(newest_needed "$KOBJC_BUILD"/lib/{libkobjc.so.1,kobjc/gnu/libobjc.so.4})" \
		"$(promised libraries)"
}

test_commands() {
	expect glibc "$(newest_needed "$KOBJC_BUILD"/bin/{kobjc,kobjc-run})" "$(promised commands)"
}

run_cases
