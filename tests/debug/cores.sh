#!/bin/bash
# SPDX-License-Identifier: MIT
# A core dump has the names of the selectors, and little more of the arena.
. "$(dirname "$0")/session.sh"

programs=$KOBJC_BUILD/tests/debug
export LD_LIBRARY_PATH=$KOBJC_BUILD/lib/kobjc/gnu
# Their names take over 2 MiB, so the arena has to grow.
MANY=10000

# expect_core PROGRAM SELECTORS: the file "core" is of that program, as it aborts.
expect_core() {
	local size

	size=$(stat -c %s core)
	((size < ($2 == 1 ? 4 : 24) << 20)) || expect 'size of the core' "$size" less
	expect_session "$1" core <<-END
		! frame function main
		> print *item
		$BOOK
		> print late
		@selector($(printf 'late%0200d:' $(($2 - 1))))
		> po shelf
		<Shelf: ADDR>
	END
}

# dump PROGRAM SELECTORS HOW
dump() {
	rm -f core
	ulimit -c unlimited
	"$@" || true
}

test_the_kernels_dump() {
	dump "$programs/O0/shop" $MANY abort
	expect_core "$programs/O0/shop" $MANY
	dump "$programs/gcc/shop" 1 abort
	expect_core "$programs/gcc/shop" 1
}

test_the_dump_of_a_child_that_makes_no_request() {
	dump "$programs/O0/shop" 1 fork
	expect_core "$programs/O0/shop" 1
}

test_gcore() {
	rm -f core
	expect_session --args "$programs/O0/shop" $MANY abort <<-'END'
		! run
		! gcore core
	END
	expect_core "$programs/O0/shop" $MANY
}

run_cases
