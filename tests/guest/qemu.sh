#!/bin/bash
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016 # the guest's shell expands what is quoted here
# kobjc-run with the kernels that QEMU boots.
. "$(dirname "$0")/tap.sh"

# expect_debug_fault FAULT...
expect_debug_fault() {
	KOBJC_MODULE_SOURCE=$KOBJC_SOURCE/tests/guest/faulty \
		expect_status 125 kobjc-run --kernel debug sh -c 'for fault; do
			echo $fault >/sys/module/kobjc/parameters/fault; done; true' sh "$@"
}

# QEMU is slow to boot, so one boot shows what like-env.sh shows of UML.
test_qemu_is_like_env() {
	head -c 200000 /dev/urandom >bytes
	WORD=$'a\nb' expect_status 3 kobjc-run --guest qemu sh -c '
		echo "$(nproc) $(uname -r | cut -c1-4) $(ls /sys/class/net)" \
			"$WORD $1" >file
		tee /dev/stderr; exit 3' sh 'c d' <bytes
	cmp bytes out
	cmp bytes err
	expect file "$(cat file)" $'2 6.1. lo a\nb c d'
}

# This takes UML's serial line away, and means nothing to QEMU's kernel.
test_qemu_takes_over_where_uml_cannot_run() {
	expect_status 0 kobjc-run --append 'ssl0=none' uname -r
	expect_in out '^6\.1\.'
	expect 'lines of notice' "$(wc -l <err)" 1
	expect_in err 'using QEMU'
}

test_debug_kernel_finds_leak_and_lock_inversion() {
	expect_debug_fault locks leak
	expect_in err 'circular locking dependency'
	expect_in err 'unreferenced object .*size 64'
}

test_debug_kernel_finds_use_after_free() {
	expect_debug_fault use-after-free
	expect_in err 'KASAN: slab-use-after-free'
}

run_cases
