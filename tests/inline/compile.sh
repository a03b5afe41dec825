#!/bin/bash
# SPDX-License-Identifier: MIT
#
# What kobjc-inline does to a compilation by each clang that it was built for,
# and what it says to another.
. "$(dirname "$0")/../guest/tap.sh"

export PKG_CONFIG_PATH=$KOBJC_BUILD/lib/pkgconfig
flags=$(pkg-config --cflags kobjc-inline 2>/dev/null) ||
	skip 'kobjc-inline is not built: it needs clang-19 and llvm-19-dev'
read -ra flags <<<"$flags"

cat >interface.h <<-'END'
	__attribute__((objc_root_class))
	@interface Source {
		Class isa;
		long count;
	}
	- (id)next;
	- (long)count;
	@end
END
cat >unseen.m <<-'END'
	#include "interface.h"
	id kept;
	void keep(Source *source) { kept = [source next]; }
END
cat >seen.m <<-'END'
	#include "interface.h"
	@implementation Source
	- (id)next { return self; }
	- (long)count BODY
	@end
	long count(Source *source) { return [source count]; }
END
small='-DBODY={ return count; }'

# compile CLANG FLAG... leaves the assembly in out.s, on one line.
compile() {
	"$@" "${flags[@]}" -fverify-intermediate-code -w -S -o - | tr '\n' ';' >out.s
}

# expect_guards COUNT CLANG FLAG...
expect_guards() {
	compile "${@:2}" -emit-llvm
	expect_in out.s 'load atomic'
	expect "guards with ${*:2}" "$(grep -o ';@kobjc.guard[.0-9]* =' out.s | wc -l)" "$1"
}

probe_is_there_at_every_level() {
	for level in -O0 -O2 -Oz; do
		compile "$1" --target=x86_64-linux-gnu $level -fobjc-arc unseen.m
		expect_in out.s 'movq\s+24\('
		expect_in out.s 'callq\s+\*%\w+;\smovq\s%rax, %rdi;\scallq\s\*?objc_retainAutoreleasedReturnValue'
	done
}

# Of the table and the IMP; then of a further IMP, and a guard's bucket and IMP.
arm64_gets_acquire_loads() {
	compile "$1" --target=aarch64-linux-gnu -Os unseen.m
	expect loads "$(grep -ow ldar out.s | wc -l)" 2
	compile "$1" --target=aarch64-linux-gnu -O2 -emit-llvm "$small" seen.m
	expect loads "$(grep -ow acquire out.s | wc -l)" 5
}

only_a_small_method_that_allows_it_is_guessed() {
	expect_guards 1 "$1" -O2 "$small" seen.m
	expect_guards 0 "$1" -Os "$small" seen.m
	expect_guards 0 "$1" -O2 -fno-inline "$small" seen.m
	expect_guards 0 "$1" -O0 "$small" seen.m
	for body in '{ return [(Source *)count count]; }' \
		'{ return (long)__builtin_return_address(0); }' \
		"{ $(printf '*(volatile long *)&count = %d; ' {1..30}) return 0; }"; do
		expect_guards 0 "$1" -O2 "-DBODY=$body" seen.m
	done
}

# A guard counts as 16 instructions and this body as 1, of a budget of 4,096.
the_budget_goes_to_loops_first() {
	{
		cat seen.m
		printf 'long f%d(Source *source) { return [source count] + 1; }\n' {1..300}
		echo 'void loop(Source *source, int n) { while (n--) [source count]; }'
	} >many.m
	expect_guards $((4096 / 17)) "$1" -O2 -fno-unroll-loops '-DBODY={ return 1; }' many.m
	expect_in out.s '@loop\([^}]*@kobjc.guard'
}

for plugin in "$KOBJC_BUILD"/lib/kobjc/kobjc-inline-*.so; do
	release=${plugin//*-/}
	release=${release%.so}
	for case in probe_is_there_at_every_level arm64_gets_acquire_loads \
		only_a_small_method_that_allows_it_is_guessed the_budget_goes_to_loops_first; do
		eval "test_clang_${release}_$case() { $case clang-$release; }"
	done
done

test_another_clang_is_told_why_not() {
	command -v clang-14 >/dev/null || skip 'no clang-14'
	expect_status 1 clang-14 "${flags[@]}" -O2 -c unseen.m
	expect_in err '^error: kobjc-inline was not built for this clang: use clang-(19|22),'
}

run_cases
