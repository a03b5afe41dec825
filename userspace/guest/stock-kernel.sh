# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
#
# A part of kobjc-kernel, whose variables it uses: unpacking Debian's kernels.

# Debian 12's own backports end at Linux 6.12.
backports=trixie-backports

# dependency PACKAGE PATTERN: what PACKAGE depends on that matches PATTERN.
dependency() {
	apt-cache "${apt_options[@]}" depends "$1" |
		sed -n "s/^ *Depends: \($2\)$/\1/p" | grep . ||
		die "apt does not know $1: is this Debian 12 or 13, after apt-get update?"
}

# Debian's headers expect to be installed, and to run pahole on each module.
relocate_headers() {
	local headers=root/usr/src/linux-headers-$1

	sed -i "s|\([ =]\)/usr/src/|\1$PWD/root/usr/src/|" "$headers/Makefile"
	rm -f "$headers/vmlinux"
	ln -sfn "$headers" build
}

# Numbers the drivers in the order that init must load them.
collect_drivers() {
	local file name count=10

	mkdir drivers
	depmod -b root "$1"
	modprobe -C /dev/null -d root -S "$1" --show-depends -a \
		virtio_pci virtio_console 9pnet_virtio 9p |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
		while read -r file; do
			name=$((count++))-$(basename "$file" .xz)
			xz -dcf "$file" >"drivers/$name"
		done
}

unpack_stock_kernel() {
	local meta=linux-headers-$debian_arch gcc='gcc-12' suite='' headers release common tools

	# Debian 13 has 6.12 as its own kernel, and takes 6.1 from Debian 12.
	case $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release):$kernel in
	bookworm:6.12*) meta=linux-headers-6.12-$debian_arch ;;
	bookworm:6.1) ;;
	*:6.1) suite=bookworm ;;
	*) gcc='gcc-14' ;;
	esac
	[[ $kernel != *-16k ]] || meta+=-16k
	is_native || gcc+=-${triplet//_/-}
	require make kmod xz-utils libelf-dev "$gcc"
	if [[ $suite ]] || ! is_native; then
		use_private_apt "$debian_arch" $suite
	fi
	headers=$(dependency "$meta" 'linux-headers-.*')
	common=$(dependency "$headers" 'linux-headers-.*-common')
	tools=$(dependency "$headers" 'linux-kbuild-.*')
	release=${headers#linux-headers-}
	say "unpacking Debian's Linux $release into $PWD (once)"
	rm -rf root drivers ./*.deb
	apt_get download "linux-image-$release" "$headers" "$common"
	# Kbuild's own programs run on this machine.
	is_native || use_private_apt "$(dpkg --print-architecture)" $suite
	apt_get download "$tools"
	unpack ./*.deb
	mkdir -p debs
	mv ./*.deb debs
	relocate_headers "$release"
	collect_drivers "$release"
	ln -sf "root/boot/vmlinuz-$release" image
}

# use_unpacked_libc FILE...: has the programs among them run on root/'s libraries.
use_unpacked_libc() {
	local file libraries=$PWD/root/usr/lib/$triplet

	for file; do
		patchelf --print-interpreter "$file" &>/dev/null || continue
		patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$file"
		patchelf --force-rpath --set-rpath "$libraries" "$file"
	done
}

# A later Debian's kernel needs that Debian's gcc and Kbuild, and they its glibc.
unpack_backported_kernel() {
	local headers release compiler programs

	require make kmod xz-utils patchelf
	use_private_apt "$debian_arch" $backports
	headers=$(dependency "linux-headers-$debian_arch" 'linux-headers-.*')
	release=${headers#linux-headers-}
	say "unpacking Debian's Linux $release into $PWD (once)"
	rm -rf root drivers debs
	mkdir -p debs/partial
	apt_get -o Dir::Cache::archives="$PWD/debs" \
		--download-only --no-install-recommends install \
		"linux-image-$release" "$headers" tiny-initramfs
	unpack debs/*.deb
	rm -r debs

	compiler=(root/usr/bin/"$triplet"-gcc-[0-9]*)
	mapfile -t programs < <(find root/usr/libexec/gcc root/usr/lib/linux-kbuild-* \
		-type f -perm -u+x)
	use_unpacked_libc "${compiler[0]}" "${programs[@]}"
	ln -sf "${compiler[0]}" cc
	relocate_headers "$release"
	collect_drivers "$release"
	ln -sf "root/usr/lib/modules/$release/vmlinuz" image
}
