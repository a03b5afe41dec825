#!/bin/bash
# SPDX-License-Identifier: MIT
# The marks of branch protection: CET on x86-64, and BTI and PAC on arm64.
. "$(dirname "$0")/../guest/tap.sh"

lib=$KOBJC_BUILD/lib
libraries=("$lib/libkobjc.so.1" "$lib/kobjc/gnu/libobjc.so.4")
image_parts=("$lib"/kobjc/{kobjc,kobjc-plugin}-start.o "$lib/kobjc/send.a")

if [[ $($CC -dumpmachine) == aarch64-* ]]; then
	flag=-mbranch-protection=standard marks='AArch64 feature: BTI, PAC'
	landing_pad='bti|paciasp' linkers=(bfd lld)
else
	flag=-fcf-protection=full marks='x86 feature: IBT, SHSTK'
	landing_pad=endbr64 linkers=(bfd gold lld mold)
fi

# Prints the files, or the members of archives, that lack the marks. readelf
# names each only if it is given several.
unmarked() {
	readelf --notes "$@" "${image_parts[0]}" | awk -v marks="$marks" '
		/^File: / { name = $2; lacking[name] }
		index($0, marks) { delete lacking[name] }
		END { for (name in lacking) print name }'
}

# without_landing_pad FILE: prints those of the functions on stdin that lack one.
without_landing_pad() {
	"$($CC -print-prog-name=objdump)" -d --no-show-raw-insn "$1" |
		awk '/>:$/ && !/@plt>/ { name = $2; getline; print name, $2 }' |
		grep -vE " ($landing_pad)$" | sed -E 's/^<([^@>]*).*/\1/' >lacking
	grep -xFf lacking || :
}

test_what_goes_into_images_is_marked() {
	expect unmarked "$(unmarked "${image_parts[@]}")" ''
}

test_each_entry_has_a_landing_pad() {
	local file

	for file in "${image_parts[@]}" "${libraries[@]}"; do
		nm --defined-only "$file" | awk '$2 == "T" || $3 ~ /^kobjc_(con|de)structor$/ {
			print $3 }' >entries
		[[ -s entries ]]
		expect "entries of $file" "$(without_landing_pad "$file" <entries)" ''
	done
}

# The C library's start files have no marks on Debian 12.
test_an_image_keeps_its_marks() {
	local linker

	kobjc-clang $flag -fPIC -c -x objective-c - -o image.o <<-'END'
		#include <objc/NSObject.h>
		void send(id object) { @try { [object self]; } @catch (id thrown) { @throw; } }
	END
	for linker in "${linkers[@]}"; do
		kobjc-clang -shared -nostartfiles -fuse-ld="$linker" image.o -o "$linker.so"
		expect unmarked "$(unmarked "$linker.so")" ''
	done
}

test_the_libraries_are_marked() {
	local support

	support=$($CC -print-file-name=libsupc++.a)
	[[ -z $(unmarked "$support") ]] || skip "the compiler's own libraries lack the marks"
	expect unmarked "$(unmarked "${libraries[@]}")" ''
}

run_cases
