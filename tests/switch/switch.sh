#!/bin/bash
# SPDX-License-Identifier: MIT
# In a guest: with the switch on, a process gets kobjc if it can, and else GCC's library.
. "$(dirname "$0")/machine.sh"

declare -A directory=([kobjc]=$prefix/lib/kobjc/.* [gcc]='(/usr)?/lib/[a-z0-9_]+-linux-gnu')
traced=(env LD_DEBUG=files)

# expect_runtime kobjc|gcc: the command that has left its log in err had that alone.
expect_runtime() {
	grep -oP 'calling init: \K.*/libobjc\.so.*' err | grep -v 'switch/libobjc' >runtimes
	expect runtimes "$(wc -l <runtimes)" 1
	expect_in runtimes "^${directory[$1]}/libobjc"
}

# gets kobjc|gcc [WRAPPER...]
gets() {
	expect_status 0 "${@:2}" "${traced[@]}" lsar --version
	expect_in out '^v[0-9]'
	expect_runtime "$1"
}

test_01_on_and_off() {
	gets gcc
	expect_status 1 kobjc-switch status
	kobjc-switch on
	kobjc-switch on
	expect status "$(kobjc-switch status)" on
	gets kobjc
	kobjc-switch off
	kobjc-switch off
	gets gcc
	expect left "$(find /etc/ /run -maxdepth 3 -name '*kobjc*' ! -path "$prefix/*")" ''
	expect 'in the cache' "$(ldconfig -p | grep kobjc)" ''
}

test_02_users() {
	kobjc-switch on
	gets kobjc as member
	gets gcc as outsider
}

test_03_sandboxes() {
	gets gcc in_sandbox '--dev /dev'
	gets kobjc in_sandbox '--dev /dev --dev-bind /dev/kobjc /dev/kobjc'
	# The node is there, on a mount with nodev.
	gets gcc in_sandbox '--dev /dev --bind /dev/kobjc /dev/kobjc'
	gets gcc in_sandbox '--dev-bind /dev /dev --tmpfs /run'
}

test_04_without_the_module() {
	cp -a /dev/kobjc /dev/stale
	unload_module
	gets gcc
	mv /dev/stale /dev/kobjc
	gets gcc
	rm /dev/kobjc
	kobjc-switch refresh
	ldconfig -X
	gets gcc
}

test_05_with_the_module_again() {
	kobjc-switch refresh
	gets kobjc
}

test_06_a_module_of_another_version() {
	printf '#!/bin/sh\necho 2\n' >/run/older
	chmod +x /run/older
	mount --bind /run/older $prefix/lib/kobjc/switch/module-abi
	kobjc-switch refresh
	umount $prefix/lib/kobjc/switch/module-abi
	gets gcc
	kobjc-switch refresh
}

test_07_a_set_group_id_program() {
	install -m 2755 -g $group /usr/bin/lsar /run/lsar
	# The loader ignores LD_DEBUG for it.
	expect_status 0 strace -u outsider -e openat -o opened /run/lsar --version
	expect_in opened 'switch/kobjc/libobjc.so.4.0.0".* = [0-9]'
}

# A daemon opens a bundle after it has given up its rights, or got them.
test_08_a_process_keeps_its_runtime() {
	local name

	for name in First Second; do
		gcc -shared -fPIC -xobjective-c -o /run/$name.so - -lobjc <<-END
			#include <objc/Object.h>
			@interface $name : Object @end
			@implementation $name @end
			int answer(void) { return [(id)[$name class] isEqual:(id)[$name class]]; }
		END
	done
	cat >host.py <<-'END'
		import ctypes, os, sys
		for name, user in zip(["First", "Second"], sys.argv[1:]):
		    os.seteuid(int(user))
		    assert ctypes.CDLL(f"/run/{name}.so").answer() == 1
	END
	expect_status 0 "${traced[@]}" python3 -I host.py 0 $outsider
	expect_runtime kobjc
	expect_status 0 "${traced[@]}" python3 -I host.py $outsider 0
	expect_runtime gcc
}

test_09_ld_links_c_with_a_library_of_objective_c() {
	echo 'int answer(void); int main(void) { return !answer(); }' >main.c
	expect_status 0 gcc -fuse-ld=bfd main.c /run/First.so -o /run/main
	expect warnings "$(<err)" ''
	expect_status 0 "${traced[@]}" /run/main
	expect_runtime kobjc
	expect_status 0 as outsider "${traced[@]}" /run/main
	expect_runtime gcc
}

test_10_gdb_has_its_script() {
	gdb -q -batch -nx -iex "set auto-load safe-path /" -ex 'set breakpoint pending on' \
		-ex 'break objc_msg_lookup' -ex run -ex "print \$objc_cmd()" /run/main >told 2>&1
	expect_in told '= @selector\(class\)'
}

test_11_asking_for_kobjc_stays_strict() {
	expect_status 1 kobjc-run --gnu setpriv --reuid $outsider --regid $outsider --clear-groups \
		lsar --version
	expect_in err 'cannot use /dev/kobjc: .*join the device'
}

test_12_what_it_refuses() {
	kobjc-switch off
	expect_status 2 kobjc-switch
	expect_status 2 kobjc-switch on off
	expect_status 1 as member kobjc-switch on
	expect_in err 'needs root'

	chown $member $prefix/lib
	expect_status 1 kobjc-switch on
	expect_in err "others than root can change $prefix/lib:"
	chown 0 $prefix/lib

	mv /etc/ld.so.conf{,.kept}
	expect_status 1 kobjc-switch on
	expect_in err 'does /etc/ld.so.conf include it'
	mv /etc/ld.so.conf{.kept,}
	expect_status 1 kobjc-switch status
	gets gcc
}

run_cases
