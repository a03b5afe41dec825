#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The public headers compile without a warning in every language, and ARC
# refuses the functions that would go behind its back.
set -u

count=0
status=0
modules=$(mktemp -d)
trap 'rm -rf "$modules"' EXIT

# compile COMPILER FLAG...
compile() {
	"$@" -Iinclude -Wall -Wextra -pedantic -Werror -fsyntax-only \
		tests/reflection/client.c
}

report() {
	count=$((count + 1))
	if [ "$1" -eq 0 ]; then
		echo "ok $count $2"
	else
		echo "not ok $count $2"
		status=1
	fi
}

# Each header comes first once, and both kinds of prototype are used.
accepts() {
	compile "$@" -include objc/objc.h &&
		compile "$@" -include objc/runtime.h &&
		compile "$@" -DOBJC_OLD_DISPATCH_PROTOTYPES=1
	report $? "$*"
}

refuses_dispose() {
	compile "$@" -DDISPOSES 2>&1 |
		grep -q "'object_dispose' is unavailable"
	report $? "$* refuses object_dispose"
}

for compiler in gcc clang clang-19; do
	accepts "$compiler" -x c -std=c99 -DDISPOSES
	accepts "$compiler" -x c -std=gnu17
	accepts "$compiler" -x c++ -std=c++11
	accepts "$compiler" -x c++ -std=c++20
done

for compiler in clang clang-19; do
	for language in objective-c objective-c++; do
		set -- "$compiler" -x "$language" -fobjc-runtime=macosx-10.15
		accepts "$@" -DDISPOSES
		accepts "$@" -fblocks -fobjc-arc
		refuses_dispose "$@" -fobjc-arc
	done

	set -- "$compiler" -fobjc-runtime=macosx-10.15 -Iinclude -Wall -Werror \
		-fsyntax-only tests/reflection/import.m
	"$@" -fmodules -fmodules-cache-path="$modules"
	report $? "$compiler imports ObjectiveC"
	"$@" && "$@" -DFORGETS_INIT 2>&1 | grep -q 'designated initializer'
	report $? "$compiler knows -init for a designated initializer"
done

echo "1..$count"
exit "$status"
