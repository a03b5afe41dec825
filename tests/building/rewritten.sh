#!/bin/bash
# SPDX-License-Identifier: MIT
# Programs and libraries work after packagers' tools have rewritten them.
# shellcheck disable=SC2016 # for perl, and the guest's shell, to expand
. "$(dirname "$0")/../guest/tap.sh"

built=$KOBJC_BUILD/tests/runtime
long_path=$(printf '/somewhere/else%.0s' {1..400})
programs=()

# rewrite DIRECTORY FILES COMMAND...: runs the command on a copy of each file, in
# a new directory that it leaves in $copies.
rewrite() {
	local file

	copies=$(mktemp -d "$PWD/copies.XXXX")
	for file in $2; do
		cp "$1/$file" "$copies"
		"${@:3}" "$copies/$file"
		! cmp -s "$1/$file" "$copies/$file" || expect "$file" unchanged changed
	done
}

# Runs each of $programs with the libraries beside it in place of the originals,
# all in one boot. Each has to succeed, and to print the pattern.
expect_each_prints() {
	local program

	kobjc-run --guest uml --timeout 600 sh -c 'for each; do
		LD_LIBRARY_PATH=${each%/*} "$each" >"$each.out" 2>&1
		echo "status $?" >>"$each.out"
	done' - "${programs[@]}"
	for program in "${programs[@]}"; do
		expect_in "$program.out" "$1"
		expect_in "$program.out" "^status ${2:-0}$"
	done
}

# add_linked LINKER COMMAND...
add_linked() {
	rewrite "$built/linking/$1" 'pie no-pie libroot.so libcategories.so libclassless.so' "${@:2}"
	programs+=("$copies"/{pie,no-pie})
}

# This program sees whether all images were found before any +load ran.
add_launch() {
	rewrite "$built/O2" 'launch libroot.so liblower.so libupper.so libbeside.so' "$@"
	programs+=("$copies/launch")
}

test_patchelf() {
	local linker

	for linker in bfd gold lld mold; do
		add_linked $linker patchelf --add-rpath "$long_path"
	done
	add_linked bfd patchelf --add-needed libm.so.6
	add_launch patchelf --add-rpath "$long_path"

	rewrite "$built/O2" c-host patchelf --add-rpath "$long_path"
	programs+=("$copies/c-host")

	rewrite "$KOBJC_BUILD/lib" libkobjc.so.1 patchelf --add-rpath "$long_path"
	cp "$built/linking/bfd/no-pie" "$copies"
	programs+=("$copies/no-pie")
	expect_each_prints '^ok '
}

test_patchelf_and_gccs_runtime() {
	local gnu=$KOBJC_BUILD/tests/building/gnu names=({bfd,gold,lld,mold}.{pie,no-pie})

	rewrite "$gnu" "${names[*]}" patchelf --add-rpath "$long_path"
	cp "${names[@]/#/$gnu/}" .
	programs=("${names[@]/#/$PWD/}" "${names[@]/#/$copies/}")
	expect_each_prints '^42 1$'
}

test_strip_and_objcopy() {
	add_linked bfd strip --strip-all
	add_linked mold strip --strip-unneeded --remove-section=.comment
	add_linked bfd objcopy --remove-section=.note.kobjc
	add_launch objcopy --remove-section='.note*'
	expect_each_prints '^ok '
}

# replace_bytes PATTERN REPLACEMENT FILE
replace_bytes() {
	perl -0777 -pi -e "s/$1/$2/s" "$3"
}

# An optimizer of binaries may choose another encoding. This sets an idle REX bit.
test_constructor_that_is_not_recognized() {
	add_linked lld replace_bytes '\x48(\x8d\x3d....\xff\x25)' '\x4a$1'
	expect_each_prints '^ok '
}

test_later_format_names_the_file() {
	rewrite "$built/linking/bfd" libcategories.so replace_bytes '\x01(\0\0\0kobjc\0)' '\x63$1'
	cp "$built/linking/bfd/pie" "$copies"
	programs=("$copies/pie")
	expect_each_prints "$copies/libcategories.so was linked with a later kobjc \(note type 99\)" 134
}

run_cases
