#!/bin/bash
# SPDX-License-Identifier: MIT
# gdb's own expressions on ivars, in programs that kobjc-clang has linked.
. "$(dirname "$0")/session.sh"

programs=$KOBJC_BUILD/tests/debug

at() {
	echo "bank.m:$(line "$1" bank.m)"
}

test_reading_writing_and_conditions() {
	local build

	for build in plain arc cxx; do
		expect_session "$programs/$build/bank" <<-END
			! break $(at DEPOSIT) if _balance == 400
			! run
			> output {_balance, self->_balance, pages, secret, _entries}
			{400, 400, 11, 22, 33}
			> output {sign, number}
			{-2, 123456}
			> print rate
			1.5
			! set var _balance = 7000, number = -5
			> print *self
			Account = {isa = Account, pages = 11, secret = 22, _entries = 33, sign = -2, number = -5, _balance = 7000, rate = 1.5}
			! finish
			> print \$
			150
			> print second->_balance
			4
			> print none
			nil
			> po [first refuse]
			That threw NSObject
			> continue
			7100 -5 -2
			[Inferior 1 exited normally]
		END
	done
}

# The change is made in a function without a self, after another object's.
test_a_watchpoint_stays_with_its_object() {
	expect_session "$programs/plain/bank" <<-END
		! tbreak $(at DEPOSIT)
		! run
		> watch _balance if _balance > 200
		Hardware watchpoint 2: _balance
		Hardware watchpoint 3: \$self2->_balance
		> continue
		Hardware watchpoint 3: \$self2->_balance
		Old value = 200
		New value = 300
		add_to (total=ADDR, amount=100)
		ADDED
	END
}

test_a_cxx_structure_is_no_object() {
	expect_session "$programs/cxx/bank" <<-END
		! break $(at DONE)
		! run
		> print derived
		{<empty> = {<No data fields>}, cls = Account, count = 42}
		> print pair.second
		43
	END
}

test_an_ivar_that_cannot_be_found_is_an_error() {
	cp "$programs/plain/libledger.so" .
	strip -g libledger.so
	expect_session -iex "set environment LD_LIBRARY_PATH=$PWD" "$programs/plain/bank" <<-END
		! break $(at DONE)
		! run
		> print first->pages
		There is no member named pages.
		> print \$ivar(first, "pages")
		11
		> output {first->_balance, (long)first->number}
		{500, 123456}
		> print none
		nil
	END
}

run_cases
