# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Sourced by the tests that run gdb, in a guest. They start it as a user does.
. "$(dirname "$0")/../guest/tap.sh"

unset DEBUGINFOD_URLS

# line MARK [FILE]: the number of the line that has this mark, by default in shop.m.
line() {
	grep -n "/\* $1 \*/" "$KOBJC_SOURCE/tests/debug/${2:-shop.m}" | cut -d: -f1
}

# expect_session ARGUMENT... <TRANSCRIPT
#
# Gives gdb the commands after "> ", and "! " for one whose output is of no
# interest. An address reads ADDR, and a line of source is cut down to its mark.
expect_session() {
	local text commands=()

	cat >wanted
	while IFS= read -r text; do
		[[ $text == [\>!]\ * ]] || continue
		commands+=(-ex "echo \\n$text\\n" -ex "${text:2}")
	done <wanted
	# The C library's debug information, if it is installed, is slow to read.
	kobjc-run --gnu gdb -q -batch -nx -iex 'set debug-file-directory /nonexistent' \
		"${commands[@]}" "$@" >raw 2>&1 </dev/null || true
	awk '/^[>!] / { shown = /^>/; print; next } shown && NF' raw | sed -E '
		/libthread_db/d
		s/0x[0-9a-f]{5,}/ADDR/g
		s/^\$[0-9]+ = //
		s/ \(process [0-9]+\)//
		s/ at [^ ]*:[0-9]+$//
		s/^[0-9]+\t.*\/\* ([A-Z_]+) \*\/$/\1/
		s/^[0-9]+\t+//' >got
	diff -u wanted got || { cat raw; fail; }
	expect complaints "$(grep -E 'auto-load|Python|kobjc-gdb|^kobjc: ' raw)" ''
}

BOOK='Book = {isa = Book, grade = 66 '\''B'\'', count = 4217, weight = 1.5, '
BOOK+='title = ADDR "Emma", next = <Shelf: ADDR>, action = @selector(restock:), '
BOOK+='kind = Item, used = 1, shelf = -200, row = 5, pages = {7, 474}, '
BOOK+='size = {width = 0, height = 0, depth = 9}}'
