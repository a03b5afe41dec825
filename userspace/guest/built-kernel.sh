# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
#
# A part of kobjc-kernel, whose variables it uses: building UML and the debug kernel.

source_package=linux-source-6.12

source_version() {
	require $source_package
	dpkg-query -Wf '${Version}' $source_package | tr '~:' __
}

unpack_source() {
	require xz-utils
	say "unpacking $source_package into $PWD"
	tar -xf /usr/src/$source_package.tar.xz -I 'xz -T0' \
		--strip-components=1 --no-same-owner
}

source_dir() {
	local version

	version=$(source_version)
	once "$cache/linux-$version" unpack_source
}

# Kconfig options and, on lines that start otherwise, make variables.
settings() {
	grep -h '^[A-Z]' "$here/common.config" "$here/$kernel.config"
}

# All that a built kernel depends on, besides the source package.
recipe() {
	settings
	[[ $kernel != uml ]] || cat "$here/uml.patch"
}

# patch_uml SOURCE: Kbuild prefers a file in build/ to SOURCE's, which other
# kernels share.
patch_uml() {
	local file

	require patch
	sed -n 's|^+++ b/||p' "$here/uml.patch" | while read -r file; do
		install -D -m 644 "$1/$file" "build/$file"
	done
	patch -s -d build -p1 <"$here/uml.patch" ||
		die "$here/uml.patch does not fit this $source_package"
}

show_progress() {
	local line files=0

	while read -r line; do
		[[ $line == CC\ * ]] || continue
		((++files % 100)) || say "  $files files compiled in $SECONDS s"
	done
}

build_kernel() {
	local source dropped variables target=bzImage image=arch/x86/boot/bzImage

	[[ $kernel != uml ]] || target=linux image=linux
	require make gcc libc6-dev flex bison bc libelf-dev
	source=$(source_dir)
	say "building the $kernel kernel in $PWD (once; some minutes)"
	[[ $kernel != uml ]] || patch_uml "$source"
	settings | grep ^CONFIG_ >wanted.config
	mapfile -t variables < <(settings | grep -v ^CONFIG_)
	kbuild -s -C "$source" O="$PWD/build" \
		KCONFIG_ALLCONFIG="$PWD/wanted.config" allnoconfig
	if dropped=$(grep -vxFf build/.config wanted.config); then
		die "Kconfig did not accept:" "$dropped"
	fi
	kbuild -C build "${variables[@]}" $target modules 2>&1 | tee build.log |
		show_progress || {
		tail -n 30 build.log
		die "the kernel did not build; see $PWD/build.log"
	}
	ln -sf "build/$image" image
}
