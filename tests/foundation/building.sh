#!/bin/bash
# SPDX-License-Identifier: MIT
# The ways to build a program with Foundation, and kobjc's tools on one.
. "$(dirname "$0")/../guest/tap.sh"

sources=$KOBJC_SOURCE/tests/foundation
words=$KOBJC_SOURCE/userspace/examples/words.m
reported='NSGenericException NSObject LITERAL'
KOBJC_CACHE=$("$KOBJC_BUILD/libexec/kobjc/kobjc-kernel" cache)
export KOBJC_CACHE PKG_CONFIG_PATH=$KOBJC_BUILD/lib/pkgconfig HOME=$scratch

run_make() {
	env -u MAKEFLAGS make -s -C "$KOBJC_SOURCE" B="$KOBJC_BUILD" "$@"
}

cc() {
	expect_status 0 kobjc-clang -g -fobjc-arc -Wall -Werror "$@"
}

# expect_output TEXT COMMAND...
expect_output() {
	expect_status 0 kobjc-run --timeout 600 "${@:2}"
	expect output "$(<out)$(<err)" "$1"
}

test_make_run() {
	expect output "$(run_make run SRC="$words")" 'Hello from Linux'
}

test_only_linking_needs_the_framework() {
	cc -c "$words"
	cc words.o -Wl,-framework,Foundation -o words
	expect_output 'Hello from Linux' ./words
}

test_foundation_is_a_module() {
	sed 's|^#import <Foundation/.*|@import Foundation;|' "$words" >imports.m
	cc -fmodules -fmodules-cache-path=modules imports.m -framework Foundation -o imports
	expect_output 'Hello from Linux' ./imports
}

test_a_missing_framework_gets_one_line() {
	expect_status 1 kobjc-clang "$words" -framework Metal
	expect message "$(<err)" \
		"kobjc-clang: no framework 'Metal': there are Foundation, AppKit and Cocoa"
}

test_the_order_of_linking_does_not_matter() {
	local libraries

	read -ra libraries < <(pkg-config --libs kobjc-foundation)
	cc -DMAIN "$sources/plugin.m" -lkobjc "${libraries[@]}" -o first
	cc -DMAIN "$sources/plugin.m" -fno-pic -no-pie -framework Foundation -o fixed
	expect_output "$reported"$'\n'"$reported" sh -ec './first; ./fixed'
}

test_foundation_can_come_with_a_plug_in() {
	cc "$sources/host.m" -o host
	expect 'libraries of Foundation' "$(ldd host | grep -E 'gnustep|dispatch')" ''
	cc -shared -fPIC --kobjc-plugin "$sources/plugin.m" -framework Foundation -o plugin.so
	expect_output "$reported" ./host ./plugin.so
}

test_zombies() {
	cc "$sources/freed.m" -framework Foundation -o freed
	OBJC_ZOMBIES=YES expect_status 134 kobjc-run ./freed
	expect_in err '-\[GSMutableArray count\]: message sent to freed instance'
	NSZombieEnabled=YES expect_status 0 kobjc-run ./freed
	expect_in err '-\[GSMutableArray count\]: message sent to deallocated instance'
}

test_gdb_prints_a_description() {
	cc "$sources/freed.m" -framework Foundation -o freed
	expect_status 0 kobjc-run gdb -q -batch -nx -ex 'break look_at' -ex run \
		-ex 'po list' -ex 'po [list lastObject]' -ex 'p number' ./freed
	expect_in out '^\(a, 2\)$'
	expect_in out '^2$'
	expect_in out '= <NSTaggedInt: 0x8000000000000011>$'
}

test_kobjc_traces_foundation() {
	cc "$words" -framework Foundation -o words
	expect_status 0 kobjc-run kobjc trace --selector componentsJoinedByString: -- ./words
	cat err >>out
	expect_in out 'Array componentsJoinedByString:'
}

test_an_installed_tree_builds_a_gnustep_make_project() {
	run_make install PREFIX="$PWD/prefix" >/dev/null
	expect 'paths of the build' \
		"$(grep -rlIF -e "$KOBJC_BUILD" -e "$KOBJC_CACHE" prefix/lib/kobjc/foundation)" ''
	cp -r "$sources/project" .
	cd project
	export PKG_CONFIG_PATH=../prefix/lib/pkgconfig
	# shellcheck disable=SC2016 # For the inner shell.
	expect_status 0 env -u MAKEFLAGS -u MAKELEVEL -u CC sh -ec \
		'. "$(pkg-config --variable=environment kobjc-foundation)"; make'
	expect_output $'Kit Kit.framework\nExtra Extra.bundle\n1' obj/tool "$PWD/Extra.bundle"
	ldd obj/tool >libraries
	expect_in libraries "${PWD%/*}/prefix/lib/kobjc/foundation/lib/libgnustep-base"
	run_make uninstall PREFIX="${PWD%/*}/prefix" >/dev/null
	expect 'files left' "$(find ../prefix ! -type d)" ''
}

run_cases
