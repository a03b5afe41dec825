#!/bin/bash
# SPDX-License-Identifier: MIT
# In a guest: upgrades the released packages, as CHANGELOG says to.
. "$(dirname "$0")/system.sh"

old=$KOBJC_BUILD/released-debs/deb
story=$KOBJC_SOURCE/tests/runtime/expected/story.txt

version_of() {
	dpkg-deb --field "$1"/kobjc-dkms_*.deb Version
}

# install_all DIRECTORY: DKMS takes the module that was compiled there.
install_all() {
	local version

	version=$(version_of "$1")
	echo "MAKE[0]='cp $1/kobjc.ko .'; CLEAN=true" >"/etc/dkms/kobjc-$version.conf"
	dpkg -i --auto-deconfigure "$1"/{libkobjc1,libkobjc-dev}_*.deb \
		"$1"/kobjc-{tools,dkms,gnu}_*.deb
	expect built "$(dkms status kobjc)" "kobjc/$version, $release, $(uname -m): installed"
}

expect_programs_run() {
	as member home/story >told
	diff -u "$story" told
	expect_status 0 as member env LD_DEBUG=files kobjc-run --gnu plparse list
	expect_in err 'calling init: /usr/lib/kobjc/gnu/libobjc.so.4'
	expect_status 0 as member kobjc ps
}

test_1_the_release_works() {
	prepare_system
	ln -s "$kernel/build" "/lib/modules/$release/build"
	install_all "$old"
	expect_boot_loads_the_module
	useradd --groups kobjc member
	install -d -o member home
	echo '{ key = value; }' >list
	as member kobjc-clang /usr/share/doc/libkobjc-dev/examples/story.m -o home/story
	expect_programs_run
}

test_2_a_library_cannot_be_upgraded_alone() {
	expect_status 1 dpkg -i "$debs"/libkobjc1_*.deb
	expect_in err 'breaks kobjc-dkms'
}

test_3_the_upgrade_leaves_nothing_of_the_release() {
	install_all "$debs"
	expect 'half installed' "$(dpkg --audit libkobjc1 libkobjc-dev kobjc-{tools,dkms,gnu})" ''
	expect sources "$(echo /usr/src/kobjc-*)" "/usr/src/kobjc-$(version_of "$debs")"
}

test_4_the_old_module_is_named_with_the_remedy() {
	expect_status 1 as member home/story
	expect lines "$(wc -l <err)" 1
	expect_in err 'the module has ABI version [0-9]+ and the library needs [0-9]+; .*modprobe'
}

test_5_old_programs_run_after_a_reload() {
	modprobe -r kobjc
	expect_boot_loads_the_module
	expect_programs_run
}

run_cases
