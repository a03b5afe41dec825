#!/bin/bash
# SPDX-License-Identifier: MIT
#
# Prints the path of a herd7. Debian 14 is the first release to have it, so that
# package and the libraries that it needs are unpacked into the cache, once.
set -euo pipefail
shopt -s inherit_errexit

# shellcheck source=../../userspace/guest/cache.sh
. "$KOBJC_BUILD/libexec/kobjc/cache.sh"
suite=forky

unpack_herd7() {
	local deb libraries loader

	say "unpacking Debian's herd7 into $PWD (once)"
	use_apt_state $suite "$(dpkg --print-architecture)" '' \
		"$(debian_sources $suite | grep " $suite main$")"
	apt_get download herdtools7 libc6 libgmp10
	for deb in ./*.deb; do
		dpkg-deb -x "$deb" root
		rm "$deb"
	done
	find root/usr/bin -type f ! -name herd7 -delete

	libraries=$PWD/root/usr/lib/$(uname -m)-linux-gnu
	loader=("$libraries"/ld-linux*)
	printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" -set-libdir "%s" "$@"\n' \
		"${loader[0]}" "$libraries" "$PWD/root/usr/bin/herd7" \
		"$PWD/root/usr/share/herdtools7/herd" >herd7
	chmod +x herd7
}

directory=$(once "$cache/herd7-$suite" unpack_herd7)
echo "$directory/herd7"
