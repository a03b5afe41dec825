#!/bin/bash
# SPDX-License-Identifier: MIT
# In a guest: installs the packages and uses them. KERNEL is the unpacked kernel.
#
# The guest's files are the host's, so all of this happens in an overlay that
# keeps its changes in the guest's memory.
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
kernel=$1
release=$(uname -r)

if [[ ${2:-} != inside ]]; then
	set -eu
	[[ -n $(findmnt -n -t 9p /) ]] || { echo "$0: run make test-deb"; exit 1; }
	insmod "$kernel/root/lib/modules/$release/kernel/fs/overlayfs/overlay.ko"
	top=/dev/shm/overlay
	mkdir $top && mount -t tmpfs -o size=2g,mode=755 none $top
	mkdir $top/root
	# /usr is a mount of its own, and the only one whose files are cached.
	for part in / /usr; do
		changes=$(mktemp -d -p $top)
		mkdir "$changes"/{upper,work}
		mount -t overlay -o "lowerdir=$part,upperdir=$changes/upper,workdir=$changes/work" \
			none $top/root$part
	done
	for part in dev proc sys; do
		mount --bind /$part $top/root/$part
	done
	mount -t tmpfs none $top/root/run
	exec chroot $top/root "$0" "$kernel" inside
fi

. "$(dirname "$0")/../guest/tap.sh"
# Not the build directory's commands, and readable by the users below.
PATH=${PATH#*:}
chmod 755 "$scratch"
debs=$KOBJC_BUILD/deb

as() {
	setpriv --reuid "$1" --regid "$1" --init-groups --reset-env "${@:2}"
}

test_1_packages_install() {
	local deb

	for deb in "$kernel"/debs/linux-headers-*.deb "$debs"/debian/linux-kbuild-*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x -C / --keep-directory-symlink
	done
	cp "$kernel/root/lib/modules/$release"/modules.{builtin*,order} \
		"/lib/modules/$release"

	# A cross build's guest has other packages than the host.
	cp "$debs/debian/status" /var/lib/dpkg

	# Only its files: its scripts expect systemd to be running.
	dpkg -x "$debs"/debian/udev_*.deb udev
	cp -a udev/bin/udevadm /bin
	/bin/bash -c 'exec -a systemd-udevd udevadm --daemon'

	# Indexing the host's manual pages under emulation is too slow.
	rm -f /var/lib/man-db/auto-update

	dpkg -i "$debs"/debian/dkms_*.deb "$debs"/{libkobjc1,libkobjc-dev}_*.deb \
		"$debs"/kobjc-{tools,dkms,gnu}_*.deb
	dkms status kobjc >built
	expect_in built "$release.*installed"
}

test_2_boot_loads_the_module_and_gives_the_device_to_the_group() {
	# As udev does by itself when it sees new rules.
	SYSTEMD_IGNORE_CHROOT=1 udevadm control --reload
	# The part of a boot that reads modules-load.d.
	dpkg -x "$debs"/debian/systemd_*.deb systemd
	dpkg -x "$debs"/debian/libsystemd-shared_*.deb systemd
	LD_LIBRARY_PATH=$(echo systemd/usr/lib/*/systemd) systemd/lib/systemd/systemd-modules-load
	for _ in {1..60}; do
		[[ $(stat -c %G /dev/kobjc) == kobjc ]] && break
		sleep 1
	done
	expect device "$(stat -c '%U %G %a' /dev/kobjc)" 'root kobjc 660'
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

test_4_an_outsider_is_told_how_to_join() {
	useradd outsider
	expect_status 1 as outsider home/story
	expect lines "$(wc -l <err)" 1
	expect_in err '/dev/kobjc: Permission denied.*adduser .* kobjc'
}

test_5_only_those_who_ask_get_our_libobjc() {
	local control=/var/lib/dpkg/info/kobjc-gnu

	expect 'control files' "$(echo $control.*)" "$control.list $control.md5sums"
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
