#!/bin/bash
# SPDX-License-Identifier: MIT
# Debian's own programs, on GCC's library and on ours.
. "$(dirname "$0")/compare.sh"

cat >good.plist <<'END'
{ name = "Gr\U00f6sse"; numbers = (1, <*I2>, <*R3.5>, <*BY>); data = <0fbd77>;
  nested = { when = <*D2020-01-02 03:04:05 +0000>; empty = (); }; }
END
head -c 60 good.plist >cut.plist

test_lsar_lists_a_zip() {
	expect_same 0 lsar -j "$programs/archive.zip"
	expect_in ours/stdout '"XADFileName": "contents\\?/inner\\?/two words"'
}

test_lsar_finds_the_damage() {
	expect_same 1 lsar -t "$programs/corrupt.zip"
	expect_in ours/stdout ' 1 failed'
	expect_same 0 lsar -l "$programs/truncated.zip"
}

test_unar_unpacks_a_compressed_tar() {
	expect_same 0 unar "$programs/archive.tar.gz"
	diff -r "$programs/contents" ours/contents
}

test_unar_unpacks_what_it_can() {
	expect_same 1 unar "$programs/corrupt.zip"
	expect_in ours/stdout 'numbers.*Failed'
}

test_plparse() {
	expect_same 1 plparse "$PWD"/{good,cut,absent}.plist
	expect_in ours/stderr 'good.plist.* a dictionary'
	expect_in ours/stderr 'cut.plist.*Parse failed'
}

test_plser_and_pldes() {
	expect_same 0 plser "$PWD/good.plist"
	cp ours/stdout serialized
	head -c 40 serialized >cut-serialized
	expect_same 0 pldes "$PWD"/{serialized,cut-serialized}
	expect_in ours/stdout 'data = <0fbd77>'
}

test_plmerge() {
	echo '{ more = yes; }' >more.plist
	expect_same 0 plmerge merged.plist "$PWD"/{good,cut,more}.plist
	expect_in ours/merged.plist more
}

run_cases
