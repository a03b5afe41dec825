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

# A newer glibc gives the same sources newer symbols, such as __isoc23_strtol.
require_debian_12_glibc() {
	[[ $(getconf GNU_LIBC_VERSION) == 'glibc 2.36' ]] ||
		skip "the README's versions are for binaries that are built with glibc 2.36"
}

test_libraries() {
	require_debian_12_glibc
	expect glibc "$(newest_needed "$KOBJC_BUILD"/lib/{libkobjc.so.1,kobjc/gnu/libobjc.so.4})" \
		"$(promised libraries)"
}

test_commands() {
	require_debian_12_glibc
	expect glibc "$(newest_needed "$KOBJC_BUILD"/bin/{kobjc,kobjc-run})" "$(promised commands)"
}

run_cases
