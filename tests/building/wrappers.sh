#!/bin/bash
# SPDX-License-Identifier: MIT
# kobjc-clang and kobjc-clang++, used as build systems use a compiler.
. "$(dirname "$0")/../guest/tap.sh"

sources=$KOBJC_SOURCE/tests/building
strict=(-Wall -Wextra -Werror)
mach_o=(-include mach-o-asm.h -D_send_from_assembly=send_from_assembly)
export KOBJC_CLANG=$CLANG

silent() {
	expect_status 0 "$@"
	expect "errors of $*" "$(<err)" ''
}

cc() {
	silent kobjc-clang "${strict[@]}" "$@"
}

cc "${mach_o[@]}" -c "$sources/mach-o.S" -o send.o

test_programs_and_libraries_run() {
	local link=('-Wl,--as-needed,--fatal-warnings' send.o)

	cc "$sources/program.m" "${link[@]}" -o one-step
	cc -c "$sources/program.m"
	cc -r program.o send.o -o partial.o
	cc partial.o -lobjc -o partial
	silent kobjc-clang++ "${strict[@]}" "${link[@]}" -x objective-c++ - \
		-o cxx <"$sources/program.m"
	cc -shared -fPIC "$sources/idle.m" -o library.so
	cc -shared -fPIC "$sources/idle.m" --kobjc-plugin -o plugin.so

	kobjc-run --guest uml --timeout 600 sh -ec \
		'./partial; ./cxx; ./one-step ./library.so; ./one-step ./plugin.so' >printed
	expect output "$(<printed)" $'42 c\n42 c++\n42 c kept\n42 c unloaded'
}

test_link_time_optimization_with_arc() {
	local kind programs=()

	# The first is clang 14 on Debian 12.
	for KOBJC_CLANG in clang clang-19; do
		for kind in full thin; do
			cc -O2 -flto=$kind -fobjc-arc -c "$sources/counted.m"
			cc -O2 -flto=$kind counted.o -o $kind-$KOBJC_CLANG
			programs+=("./$kind-$KOBJC_CLANG;")
		done
	done
	kobjc-run --guest uml --timeout 600 sh -ec "${programs[*]}" >printed
	expect output "$(uniq -c printed | xargs)" '4 made freed end'
	expect_status 1 kobjc-clang -flto -fuse-ld=bfd counted.o
	expect_in err 'ARC with -flto needs -fuse-ld=lld'
}

# piece NAME [FLAG...]: NAME/piece.o, with a category of that name.
piece() {
	mkdir -p "$1"
	cc -fPIC -DNAME="$1" "${@:2}" -c "$sources/piece.m" -o "$1/piece.o"
}

test_no_link_drops_what_nothing_refers_to() {
	local name

	for name in First Second Thin Shared Alone; do
		piece $name
	done
	piece Bitcode -flto
	echo 'int main(void) { return 1; }' >unwanted.c
	cc -c unwanted.c
	ar qc libtwo.a First/piece.o unwanted.o Second/piece.o
	ar qcT libthin.a Thin/piece.o
	ar qc libbitcode.a Bitcode/piece.o
	cc -shared Shared/piece.o -o libshared.so
	echo 'int main(void) { return 0; }' >main.c
	cc -c main.c

	cc main.o -L. -ltwo -o without
	cc main.o -ObjC -L . -ltwo libthin.a -ltwo -o archives
	cc main.o -Wl,-ObjC -flto -fuse-ld=lld libbitcode.a -o bitcode
	cc main.o -ObjC -Wl,--whole-archive libthin.a -Wl,--no-whole-archive -o whole
	cc main.o -Wl,--as-needed,-rpath,"$PWD" -L. -lshared -lm -o shared
	cc main.o Alone/piece.o -fuse-ld=bfd -Wl,--gc-sections,-z,start-stop-gc -o collected

	# shellcheck disable=SC2016 # The guest's shell expands them.
	kobjc-run --guest uml --timeout 600 sh -ec 'for p; do echo $p: $(./$p | sort); done' - \
		without archives bitcode whole shared collected >printed
	expect output "$(xargs <printed)" "without: archives: First Second Thin \
bitcode: Bitcode whole: Thin shared: Shared collected: Alone"
	expect 'needed libm' "$(readelf -d shared | grep -c libm)" 0
}

test_nor_does_another_spelling_of_its_options() {
	local options number=0 wanted=()

	piece Archived
	piece Shared
	piece Alone
	ar qc libarchived.a Archived/piece.o
	cc -shared Shared/piece.o -o libshared.so
	echo 'int main(void) { return 0; }' >main.c
	cc -c main.c
	echo "-Wl,--as-needed 'libshared.so'" >needed
	echo '-ObjC -larchived' >objc
	echo 'Alone/piece.o -Wl,--gc-sections -z start-stop-gc' >collected

	while read -ra options; do
		cc main.o -L. -Wl,-rpath,"$PWD" "${options[@]:1}" -o spelt$((++number))
		wanted+=("$number ${options[0]}")
	done <<-END
		Archived -Xlinker -ObjC libarchived.a
		Archived -Wl,-ObjC,-larchived
		Archived -ObjC -l archived
		Archived @objc
		Archived -all_load -larchived -larchived
		Archived -Wl,-all_load libarchived.a
		Archived -force_load libarchived.a
		Archived -Wl,-force_load,libarchived.a
		Shared -Wl,-as-needed -lshared
		Shared -Wl,--as-needed,-lshared
		Shared -Xlinker --as-needed -Xlinker libshared.so
		Shared @needed
		Alone @collected
		Alone Alone/piece.o -fuse-ld=lld -Wl,--gc-sections,--icf=all,-z,start-stop-gc
		Alone Alone/piece.o -fuse-ld=gold -Wl,--gc-sections,--icf=all
		Alone Alone/piece.o -fuse-ld=mold -Wl,--gc-sections,--icf=all
	END
	# shellcheck disable=SC2016 # The guest's shell expands them.
	kobjc-run --guest uml --timeout 600 sh -ec 'for n in $(seq $0); do echo $n $(./spelt$n); done' \
		$number >printed
	expect output "$(<printed)" "$(printf '%s\n' "${wanted[@]}")"
}

test_steps_that_do_not_link() {
	local step

	echo 'int x;' | tee plain.c >plain.h
	echo '.text' | tee plain.s >plain.S
	echo '-c plain.c' >arguments
	for step in -E -S -MM -fsyntax-only; do
		cc $step "$sources/idle.m"
	done
	cc -c plain.c plain.s plain.S
	cc -x objective-c-header plain.h -o plain.pch
	cc -include-pch plain.pch -c "$sources/idle.m"
	cc @arguments
}

test_questions_to_the_compiler() {
	silent kobjc-clang --version
	expect version "$(<out)" "$("$CLANG" --version)"
	expect_status 0 kobjc-clang -v
	expect_status 1 kobjc-clang
	expect_in err 'no input files'
}

# This machine may have no module.
test_a_configure_check_runs() {
	echo 'int main(void) { return 3; }' | tee check.c >check.m
	cc check.c -o check
	expect_status 3 ./check
	cc check.m -lobjc -o check
	expect_status 3 ./check
}

test_the_callers_flags_win() {
	mkdir -p own
	echo '#define OWN' >own/Block.h
	cc -Iown -fno-blocks -E -dM -include Block.h -x objective-c /dev/null
	expect_in out 'define OWN'
	expect blocks "$(grep -c __BLOCKS__ out)" 0
}

test_choice_of_clang() {
	local version

	for version in 19 22; do
		KOBJC_CLANG="env clang-$version" silent kobjc-clang++ -dumpversion
		expect_in out "^$version\."
	done
	KOBJC_CLANG=absent expect_status 127 kobjc-clang -c plain.c
	expect_in err 'absent: not found'
}

test_inlined_probe() {
	[[ -e $KOBJC_BUILD/lib/kobjc/kobjc-inline.so ]] || skip 'the plugin was not built'
	KOBJC_CLANG=clang-19 cc -O2 -S "$sources/idle.m" -o plain.s
	KOBJC_CLANG='' cc --kobjc-inline -O2 -S "$sources/idle.m" -o inlined.s
	expect_status 1 grep -E '(jmp|call)q?\s+\*%' plain.s
	expect_in inlined.s '(jmp|call)q?\s+\*%'
}

test_unknown_option() {
	expect_status 1 kobjc-clang --kobjc-plug-in -c plain.c
	expect_in err 'unknown option --kobjc-plug-in'
}

test_unknown_mach_o_segment() {
	echo '.section __OTHER, __data' >other.S
	expect_status 1 kobjc-clang "${mach_o[@]}" -c other.S
	expect_in err 'knows the segments'
}

run_cases
