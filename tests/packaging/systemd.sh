#!/bin/bash
# SPDX-License-Identifier: MIT
# Boots a Debian 12 with systemd four times from one disk, for systemd-guest.sh.
set -euo pipefail
shopt -s inherit_errexit
PATH=$PATH:/usr/sbin

# shellcheck source=../../userspace/guest/cache.sh
. "$KOBJC_BUILD/libexec/kobjc/cache.sh"
here=$(realpath "$(dirname "$0")")

# Only 6.1 has headers, so DKMS builds no module for 6.12. The hooks keep few
# drivers, since depmod reads each of them under emulation.
# shellcheck disable=SC2016 # for mmdebstrap's shell
make_system() {
	say "installing Debian into $PWD (once)"
	debian_sources | sort -u | mmdebstrap --quiet --variant=apt \
		--include=systemd-sysv,udev,dbus,kmod,adduser,initramfs-tools,dkms \
		--include=linux-image-amd64,linux-headers-amd64,linux-image-6.12-amd64 \
		--include=bubblewrap,gnustep-base-runtime,unar,pkg-config \
		--include=libdw1,libjansson4,libtracefs1 \
		--essential-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
		--essential-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/few"' \
		--essential-hook='printf "%s\n" virtio_pci virtio_blk ext4 >"$1/etc/initramfs-tools/modules"' \
		--dpkgopt=force-confold \
		--customize-hook='rm -r "$1"/lib/modules/*/kernel/[dns]*' \
		--customize-hook="upload $here/systemd-guest.service /etc/systemd/system/test.service" \
		--customize-hook='sync-out /boot .' \
		bookworm disk.ext2 -
	resize2fs -f disk.ext2 3G
}

# boot NUMBER KERNEL: prints what its tests say, and fails unless they all passed.
boot() {
	local kernel=("$system/vmlinuz-$2".*)

	echo "# boot $1, into Linux $2"
	: >report
	timeout 1500 qemu-system-x86_64 -accel tcg -cpu max -m 1024 -nodefaults -nic none \
		-display none -no-reboot -serial "file:console-$1" -serial file:report \
		-kernel "${kernel[0]}" -initrd "${kernel[0]/vmlinuz/initrd.img}" \
		-drive file=disk,format=raw,if=virtio,cache=unsafe \
		-drive file=files.tar,format=raw,if=virtio,readonly=on \
		-append "root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off \
			systemd.wants=test.service systemd.setenv=BOOT=$1" </dev/null || :
	tr -d '\r' <report
	grep -q '^# all passed' report || { tail -n 30 "console-$1"; return 1; }
}

system=$(once "$cache/systemd-$({ declare -f make_system; cat "$here/systemd-guest.service"; } |
	digest)" make_system)
work=$KOBJC_BUILD/tests/systemd
rm -rf "$work"
mkdir -p "$work"/files/{old,new}
cd "$work"
trap 'rm -f disk' EXIT
cp --sparse=always "$system/disk.ext2" disk
cp "$KOBJC_BUILD"/released-debs/deb/{kobjc.ko,kobjc-{dkms,gnu,tools}_*.deb} files/old
cp "$KOBJC_BUILD"/deb/{kobjc.ko,kobjc-{dkms,gnu,tools}_*.deb} files/new
cp "$here"/{systemd-guest.sh,../guest/tap.sh} "$KOBJC_BUILD/tests/gnu/archive.zip" files
tar -c -f files.tar -C files .

boot 1 6.1
boot 2 6.1
boot 3 6.12
boot 4 6.1
