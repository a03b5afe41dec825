#!/bin/bash
# SPDX-License-Identifier: MIT
# An installed tree, used as its users would.
. "$(dirname "$0")/../guest/tap.sh"

prefix=$scratch/prefix
examples=$scratch/examples
project=$KOBJC_SOURCE/tests/packaging/project
story=$KOBJC_SOURCE/tests/runtime/expected/story.txt

run_make() {
	env -u MAKEFLAGS make -s -C "$KOBJC_SOURCE" B="$KOBJC_BUILD" \
		CLANG="$CLANG" "$@"
}

run_make install PREFIX="$prefix" >/dev/null || exit 1
cp -r "$KOBJC_SOURCE/userspace/examples" "$examples"
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig PATH=$prefix/bin:$PATH OBJC=$CLANG

expect_story() {
	kobjc-run --guest uml --timeout 600 "$1" >told
	diff -u "$story" told
}

test_compiles_and_runs() {
	local flags

	read -ra flags < <(pkg-config --cflags --libs kobjc)
	"$CLANG" "$examples/story.m" "${flags[@]}" -o story
	expect_story ./story
	ldd story >libraries
	expect_in libraries "$prefix/lib/libkobjc.so.1"
}

test_wrapper_uses_the_installed_tree() {
	PKG_CONFIG_PATH=$KOBJC_BUILD/lib/pkgconfig KOBJC_CLANG=$CLANG \
		kobjc-clang "$examples/story.m" -MD -o wrapped
	ldd wrapped >libraries
	expect_in libraries "$prefix/lib/libkobjc.so.1"
	expect_in wrapped.d "$prefix/include/kobjc/objc/"
}

# The outer kobjc-run boots a guest, in which the inner one finds the module.
test_gnu_programs_get_the_installed_library() {
	echo '{ key = value; }' >list
	kobjc-run --gnu --guest uml --timeout 600 sh -ec '
		LD_DEBUG=files plparse list 2>in-guest
		env -u LD_LIBRARY_PATH LD_DEBUG=files kobjc-run --gnu plparse list 2>direct'
	for log in in-guest direct; do
		expect_in $log "calling init: $prefix/lib/kobjc/gnu/libobjc.so.4"
		expect_in $log 'a dictionary'
	done
}

test_gcc_and_clang_build_with_kobjc_gnu() {
	local flags program

	cat >gnu.m <<-'END'
		#include <objc/NXConstStr.h>
		#include <stdio.h>
		int main(void) { puts([@"built" cString]); return 0; }
	END
	read -ra flags < <(pkg-config --cflags --libs kobjc-gnu)
	gcc gnu.m "${flags[@]}" -o from-gcc
	"$CLANG" -fobjc-runtime=gcc gnu.m "${flags[@]}" -o from-clang
	for program in from-gcc from-clang; do
		ldd $program >libraries
		expect_in libraries "$prefix/lib/kobjc/gnu/libobjc.so.4"
	done
	kobjc-run --guest uml --timeout 600 sh -c './from-gcc && ./from-clang' >told
	expect output "$(xargs <told)" 'built built'
}

test_gdb_has_the_installed_script() {
	KOBJC_CLANG=$CLANG kobjc-clang -g "$examples/hello.m" -o hello
	kobjc-run --guest uml --timeout 600 gdb -q -batch -nx -ex 'break -[Greeter greet:]' \
		-ex run -ex 'info auto-load python-scripts' ./hello >told 2>&1
	expect_in told 'self=<Greeter: 0x[0-9a-f]+>, _cmd=@selector\(greet:\)'
	expect_in told "^Yes +$prefix/lib/libkobjc.so.1-gdb.py"
}

test_the_default_prefix_puts_scripts_where_gdb_trusts_them() {
	local scripts=default/usr/share/gdb/auto-load/usr/local/lib script

	run_make install-gdb DESTDIR="$PWD/default"
	for script in "$scripts"/{libkobjc.so.1,kobjc/gnu/libobjc.so.4}-gdb.py; do
		gdb -q -batch -nx -x "$script" -ex 'help function ivar' >told
		expect_in told 'ivar of an Objective-C object'
	done
	run_make uninstall-gdb DESTDIR="$PWD/default"
	expect left "$(find default ! -type d -o -name '*kobjc*')" ''
}

# Debug information aside, which names the sources as it must.
test_nothing_leads_to_the_checkout() {
	local file

	expect 'absolute links' "$(find "$prefix" -lname '/*')" ''
	expect 'links out of the tree' \
		"$(find "$prefix" -type l -exec realpath {} + | grep -v "^$prefix/")" ''
	while read -r file; do
		objcopy --strip-debug "$file" bare 2>/dev/null || cp "$file" bare
		if grep -qF -e "$KOBJC_SOURCE/" -e "$KOBJC_BUILD/" bare; then
			echo "$file names the checkout"
			exit 1
		fi
	done < <(find "$prefix" -type f)
}

test_cmake() {
	local linker

	for linker in bfd lld; do
		LDFLAGS=-fuse-ld=$linker cmake -S "$examples/cmake" -B "$linker"
		cmake --build "$linker"
		expect_story "$linker/story"
	done
}

test_meson() {
	OBJC=kobjc-clang meson setup meson "$examples/meson"
	meson compile -C meson
	expect_story meson/story

	sed -i "s/story.m'/&, dependencies: dependency('kobjc')/" "$examples/meson/meson.build"
	meson setup with-package "$examples/meson"
	meson compile -C with-package
	expect_story with-package/story
}

# expect_project DIRECTORY: it runs where it was built, and gdb finds its ivars.
expect_project() {
	local run=(kobjc-run --guest uml --timeout 600)

	expect output "$("${run[@]}" "$1/mixed")" 'Square 9'
	"${run[@]}" gdb -q -batch -nx -iex 'set debug-file-directory /nonexistent' -ex start \
		-ex 'break -[Square area]' -ex continue -ex 'print _side' "$1/mixed" >printed
	expect_in printed '= 3$'
	[[ ! -e $prefix/lib/pkgconfig/kobjc-foundation.pc ]] ||
		expect output "$("${run[@]}" "$1/strings")" NSOBJECT
}

test_cmake_with_gcc_and_libraries() {
	CC=gcc PKG_CONFIG_PATH='' cmake -S "$project" -B with-cmake -DCMAKE_BUILD_TYPE=Debug
	cmake --build with-cmake
	expect_project with-cmake
	expect output "$(kobjc-run --guest uml --timeout 600 with-cmake/linked-by-gcc)" 'Square 9'
	OBJC=gcc expect_status 1 cmake -S "$project" -B with-gcc
	expect_in err 'kobjc needs clang'
}

test_meson_with_gcc_and_libraries() {
	CC=gcc OBJC=kobjc-clang meson setup with-meson "$project"
	meson compile -C with-meson
	expect_project with-meson
}

test_staging_and_uninstalling() {
	run_make install PREFIX=/usr DESTDIR="$PWD/stage"
	expect_in stage/usr/lib/pkgconfig/kobjc.pc '^libdir=/usr/lib$'
	expect rpath "$(grep -c rpath stage/usr/lib/pkgconfig/kobjc.pc)" 0

	# Neither a file of GCC's, nor one that a compiler would find instead.
	(cd stage && find . -type f) | cut -c2- | sort >ours
	dpkg -L "libobjc-$(gcc -dumpversion)-dev" libobjc4 | sort >theirs
	expect collisions "$(comm -12 ours theirs)" ''
	expect shadows "$(grep -E '^/usr/(include/objc/|lib/libobjc)' ours)" ''

	expect_in stage/usr/lib/pkgconfig/kobjc-gnu.pc '^libdir=/usr/lib/kobjc/gnu$'
	/sbin/ldconfig -n -X -v stage/usr/lib >cached
	expect_in cached 'libkobjc\.so\.1'
	expect 'in the cache' "$(grep libobjc cached)" ''
	expect configuration "$(grep ld.so.conf ours)" ''

	run_make uninstall PREFIX=/usr DESTDIR="$PWD/stage"
	expect left "$(find stage ! -type d -o -name '*kobjc*')" ''
}

test_relative_prefix_is_refused() {
	expect_status 2 run_make install-lib PREFIX=relative
	expect_in err 'PREFIX must be an absolute path'
}

test_module_for_given_headers() {
	expect_status 2 run_make module KDIR="$PWD/absent"
	expect_in err "no kernel headers in $PWD/absent"
}

run_cases
