# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154,SC2164
#
# A part of kobjc-kernel, with its variables and its set -e: a guest's /usr on another CPU.

# What a guest has at least, if this machine's programs cannot run in it.
base_packages=(bash coreutils dash diffutils findutils grep libc-bin libstdc++6 mawk sed)

# add_packages PACKAGE...: unpacks them and what they need. No script is run.
add_packages() {
	local deb

	say "unpacking Debian's $debian_arch packages into $PWD: $*"
	use_private_apt "$debian_arch"
	mkdir -p debs/partial
	apt_get -o Dir::Cache::archives="$PWD/debs" --download-only \
		--no-install-recommends install "$@"
	for deb in debs/*.deb; do
		[[ ! -e $deb.unpacked ]] || continue
		unpack "$deb"
		# For dpkg-shlibdeps. Only a library has this file.
		dpkg-deb --info "$deb" shlibs >>root/usr/shlibs 2>/dev/null || :
		touch "$deb.unpacked"
	done
	# mawk's script would make this link.
	ln -sfn mawk root/usr/bin/awk
	printf '%s\n' "$@" >>packages
}

# usr_dir [PACKAGE...]
usr_dir() (
	local dir=$cache/system-$debian_arch missing

	if is_native; then
		(($# == 0)) || require "$@"
		echo /usr
		return
	fi
	mkdir -p "$dir"
	cd "$dir"
	lock "$dir"
	touch packages
	mapfile -t missing < <(printf '%s\n' "${base_packages[@]}" "$@" |
		grep -vxFf packages)
	((${#missing[@]} == 0)) || add_packages "${missing[@]}" >&2
	echo "$dir/root/usr"
)

usr_status() {
	if is_native; then
		dpkg-query --status
		return
	fi
	require dpkg-dev
	dpkg-scanpackages "$cache/system-$debian_arch/debs" | sed -E \
		-e '/^(Filename|Size|MD5sum|SHA1|SHA256):/d' \
		-e '/^Package:/a Status: install ok installed'
}

# download PACKAGE...
download() {
	is_native || use_private_apt "$debian_arch"
	apt_get download "$@"
}
