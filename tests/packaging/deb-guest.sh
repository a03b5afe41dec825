#!/bin/bash
# SPDX-License-Identifier: MIT
# In a guest: installs the packages and uses them. KERNEL is the unpacked kernel.
. "$(dirname "$0")/system.sh"

test_1_packages_install() {
	local deb

	for deb in "$kernel"/debs/linux-headers-*.deb "$debs"/debian/linux-kbuild-*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x -C / --keep-directory-symlink
	done
	prepare_system
	dpkg -i "$debs"/{libkobjc1,libkobjc-dev}_*.deb "$debs"/kobjc-{tools,dkms,gnu}_*.deb
	dkms status kobjc >built
	expect_in built "$release.*installed"
}

test_2_boot_loads_the_module_and_gives_the_device_to_the_group() {
	expect_boot_loads_the_module
}

test_3_a_member_compiles_and_runs() {
	useradd member
	adduser member kobjc
	install -d -o member home
	as member sh -c 'cd home &&
		kobjc-clang /usr/share/doc/libkobjc-dev/examples/story.m -o story &&
		./story' >told
	diff -u "$KOBJC_SOURCE/tests/runtime/expected/story.txt" told
	expect_status 0 as member kobjc ps
}

test_3_foundation_works() {
	local deb=("$debs"/kobjc-foundation_*.deb)

	[[ -e ${deb[0]} || ! -d $KOBJC_BUILD/guest-bin ]] || skip 'a cross build has no Foundation'
	dpkg -i "${deb[@]}"
	install -d -o member mac
	as member sh -c 'cd mac &&
		kobjc-clang -fobjc-arc /usr/share/doc/libkobjc-dev/examples/words.m \
			-framework Foundation && ./a.out' >told
	expect output "$(<told)" 'Hello from Linux'
	dpkg --purge kobjc-foundation
}

test_4_an_outsider_is_told_how_to_join() {
	useradd outsider
	expect_status 1 as outsider home/story
	expect lines "$(wc -l <err)" 1
	expect_in err '/dev/kobjc: Permission denied.*adduser .* kobjc'
}

test_5_only_those_who_ask_get_our_libobjc() {
	local control=/var/lib/dpkg/info/kobjc-gnu

	expect 'what offers it to others' "$(find $control.* -name '*.shlibs' -o -name '*.triggers')" ''
	ldconfig
	expect 'in the cache' "$(ldconfig -p | grep kobjc/gnu)" ''
	echo '{ key = value; }' >list
	expect_status 0 as member env LD_DEBUG=files plparse list
	expect_in err "calling init: (/usr)?/lib/$(uname -m)-linux-gnu/libobjc.so.4"
	expect_status 0 as member env LD_DEBUG=files kobjc-run --gnu plparse list
	expect_in err 'calling init: /usr/lib/kobjc/gnu/libobjc.so.4'
}

test_6_plain_gdb_loads_the_script() {
	echo '{ key = value; }' >list
	as member gdb -q -batch -ex 'break objc_msgSend' -ex run -ex "print \$objc_cmd()" \
		home/story >told 2>&1
	expect_in told '= @selector\('
	as member env LD_LIBRARY_PATH=/usr/lib/kobjc/gnu gdb -q -batch -ex 'set breakpoint pending on' \
		-ex 'break objc_msg_lookup' -ex run -ex "print \$objc_cmd()" \
		--args plparse list >told 2>&1
	expect_in told '= @selector\('
}

test_7_packages_are_removed() {
	modprobe -r kobjc
	dpkg --purge kobjc-gnu kobjc-dkms kobjc-tools libkobjc-dev libkobjc1
	expect left "$(find /usr/src "/lib/modules/$release/" -maxdepth 3 \
		-name '*kobjc*')" ''
}

run_cases
