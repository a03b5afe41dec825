# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Sourced by the tests that install packages in a guest. Their argument is the
# unpacked kernel.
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

# Gives the guest udev and DKMS.
prepare_system() {
	mkdir -p "/lib/modules/$release"
	cp "$kernel/root/lib/modules/$release"/modules.{builtin*,order} \
		"/lib/modules/$release"

	# A cross build's guest has other packages than the host. Their lists of files
	# are left empty, since dpkg would take minutes to read them each time.
	mount -t tmpfs none /var/lib/dpkg
	mkdir /var/lib/dpkg/{info,updates}
	cp "$debs/debian/status" /var/lib/dpkg
	echo 1 >/var/lib/dpkg/info/format
	dpkg-query -Wf '/var/lib/dpkg/info/${binary:Package}.list\n' | xargs touch

	# Only its files: its scripts expect systemd to be running.
	dpkg -x "$debs"/debian/udev_*.deb udev
	cp -a udev/bin/udevadm /bin
	/bin/bash -c 'exec -a systemd-udevd udevadm --daemon'

	dpkg -i "$debs"/debian/dkms_*.deb
}

expect_boot_loads_the_module() {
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
