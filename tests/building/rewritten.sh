#!/bin/bash
# SPDX-License-Identifier: MIT
# Programs and libraries work after packagers' tools have rewritten them.
# shellcheck disable=SC2016
. "$(dirname "$0")/../guest/tap.sh"

built=$KOBJC_BUILD/tests/runtime
long_path=$(printf '/somewhere/else%.0s' {1..400})

# rewrite DIRECTORY FILES COMMAND...: runs the command on a copy of each file.
# The copies of libraries take the place of the originals.
rewrite() {
	local file

	rm -rf copies && mkdir copies
	for file in $2; do
		cp "$1/$file" copies
		"${@:3}" "copies/$file"
		! cmp -s "$1/$file" "copies/$file" || expect "$file" unchanged changed
	done
	export LD_LIBRARY_PATH=$PWD/copies
}

expect_pass() {
	expect_status 0 "copies/$1" || cat out
	expect_in out '^ok '
}

# survives LINKER COMMAND...
survives() {
	rewrite "$built/linking/$1" 'pie no-pie libroot.so libcategories.so libclassless.so' "${@:2}"
	expect_pass pie
	expect_pass no-pie
}

# The test of a launch sees whether all images were found before any +load ran.
launches_after() {
	rewrite "$built/O2" 'launch libroot.so liblower.so libupper.so libbeside.so' "$@"
	expect_pass launch
}

test_patchelf() {
	local linker

	for linker in bfd gold lld mold; do
		survives $linker patchelf --add-rpath "$long_path"
	done
	survives bfd patchelf --add-needed libm.so.6
	launches_after patchelf --add-rpath "$long_path"
}

test_patchelf_on_a_host_in_c() {
	rewrite "$built/O2" c-host patchelf --add-rpath "$long_path"
	expect_pass c-host
}

test_patchelf_on_the_runtime() {
	rewrite "$KOBJC_BUILD/lib" libkobjc.so.1 patchelf --add-rpath "$long_path"
	cp "$built/linking/bfd/no-pie" copies
	expect_pass no-pie
}

test_strip() {
	survives bfd strip --strip-all
	survives mold strip --strip-unneeded --remove-section=.comment
}

test_note_removed() {
	survives bfd objcopy --remove-section=.note.kobjc
	launches_after objcopy --remove-section='.note*'
}

# replace_bytes PATTERN REPLACEMENT FILE
replace_bytes() {
	perl -0777 -pi -e "s/$1/$2/s" "$3"
}

test_constructor_that_is_not_recognized() {
	survives lld recode_constructor
}

# Puts a redundant REX bit in the first instruction, as an optimizer of
# binaries might choose another encoding.
recode_constructor() {
	replace_bytes '\x48(\x8d\x3d....\xff\x25)' '\x4a$1' "$1"
}

test_later_format_names_the_file() {
	rewrite "$built/linking/bfd" libcategories.so replace_bytes '\x01(\0\0\0kobjc\0)' '\x63$1'
	expect_status 134 "$built/linking/bfd/pie"
	expect_in err "$PWD/copies/libcategories.so was linked with a later kobjc \(note type 99\)"
}

run_cases
