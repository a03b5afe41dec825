#!/bin/bash
# SPDX-License-Identifier: MIT
# libobjc.so.4 has all that GCC's headers declare, and the tests use all of that.
. "$(dirname "$0")/../guest/tap.sh"

headers=$(gcc -print-file-name=include)/objc
export LC_ALL=C

symbols() {
	nm --dynamic --just-symbols "$@" | sort -u
}

symbols --defined-only "$KOBJC_BUILD/lib/kobjc/gnu/libobjc.so.4" >ours
symbols --defined-only "$(gcc -print-file-name=libobjc.so)" >stock
# Those words of the headers, comments aside, that GCC's library defines.
cat "$headers"/*.h | gcc -fpreprocessed -w -E -P -x c - | grep -oE '\w+' | sort -u |
	comm -12 - stock >declared

test_everything_declared_is_exported() {
	(($(wc -l <declared) > 100))
	expect missing "$(comm -23 declared ours)" ''
}

test_what_compilers_and_debian_use_is_exported() {
	printf '%s\n' __objc_exec_class __gnu_objc_personality_v0 __objc_responds_to \
		__objc_runtime_mutex __objc_class_name_{Object,Protocol,NXConstantString} \
		objc_{get,get_meta,lookup}_class objc_{get,set}Property{,Struct} \
		objc_copyStruct nil_method | sort >undeclared
	expect missing "$(comm -23 undeclared ours)" ''
}

test_nothing_else_is_exported() {
	expect extra "$(comm -13 stock ours | grep -v '^kobjc_')" ''
}

test_everything_declared_is_compared() {
	symbols "$KOBJC_BUILD"/tests/gnu/gcc/{bundles,classes,encodings,exceptions} \
		"$KOBJC_BUILD"/tests/gnu/gcc/{forwarding,methods,properties,protocols} \
		"$KOBJC_BUILD"/tests/gnu/gcc/{selectors,threads} >used
	expect unused "$(comm -23 declared used)" ''
}

run_cases
