# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The cache outside the source tree, for the scripts that fill it from Debian's
# packages.

home_cache=~/.cache
cache=$(realpath -m "${KOBJC_CACHE:-${XDG_CACHE_HOME:-$home_cache}/kobjc}")
# Where apt-get and apt-cache keep their state, if not in the system's.
apt_options=()

say() {
	printf 'kobjc: %s\n' "$*" >&2
}

die() {
	say "$@"
	exit 1
}

digest() {
	sha256sum | cut -c1-12
}

# require PACKAGE...
require() {
	local package missing=()

	for package; do
		[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == \
			installed ]] || missing+=("$package")
	done
	((${#missing[@]} == 0)) ||
		die "more packages are needed: apt-get install ${missing[*]}"
}

# lock DIR: holds DIR's lock until the calling subshell ends.
lock() {
	mkdir -p "$(dirname "$1")"
	exec 9>"$1.lock"
	flock -n 9 && return
	say "waiting for another process to finish $1"
	flock 9
}

# once DIR COMMAND...: has COMMAND fill DIR unless that was done, and prints DIR.
once() {
	local dir=$1

	shift
	[[ -e $dir/.complete ]] || (
		lock "$dir"
		[[ ! -e $dir/.complete ]] || exit 0
		mkdir -p "$dir"
		cd "$dir" || exit
		"$@" >&2
		touch .complete
	)
	echo "$dir"
}

# debian_sources [SUITE]: those of this machine, and from the same mirror SUITE
# and the release that it adds to.
debian_sources() {
	local suite
	# shellcheck disable=SC2016 # The variables are apt's.
	local source='deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI)'

	apt-get indextargets --format "$source \$(RELEASE) main" 'Origin: Debian'
	for suite in ${1:+"$1" "${1%-*}"}; do
		apt-get indextargets --format "$source $suite main" 'Label: Debian'
	done
}

# use_apt_state NAME DEBIAN_ARCH PREFERRED_SUITE SOURCES: has $apt_options name an
# up-to-date state in the cache, in which nothing is installed. It needs no root.
# The state is the caller's until its subshell ends, or it asks for another.
use_apt_state() {
	local state=$cache/apt-$1

	mkdir -p "$state"/{lists/partial,archives/partial,empty}
	apt_options=(-c "$state/apt.conf")
	exec 8>"$state.lock"
	flock 8
	sort -u <<<"$4" >"$state/sources.list"
	[[ $4 ]] ||
		die "apt knows no Debian mirror: is this Debian 12 or 13, after apt-get update?"
	: >"$state/status"
	cat >"$state/apt.conf" <<-END
		#clear APT::Architectures;
		#clear APT::Update;
		APT::Architecture "$2";
		APT::Default-Release "$3";
		Acquire::Languages "none";
		Dir::Cache "$state";
		Dir::Cache::pkgcache "pkgcache.bin";
		Dir::State "$state";
		Dir::State::status "$state/status";
		Dir::Etc::sourcelist "$state/sources.list";
		Dir::Etc::sourceparts "$state/empty";
	END
	apt_get --error-on=any update
}

# use_private_apt DEBIAN_ARCH [SUITE]: this machine's suites. SUITE, such as
# trixie-backports, is added to them and preferred.
use_private_apt() {
	use_apt_state "$1${2:+-$2}" "$1" "${2-}" "$(debian_sources "${2-}")"
}

# use_source_packages SUITE: only that suite's source packages.
use_source_packages() {
	use_apt_state "source-$1" "$(dpkg --print-architecture)" '' \
		"$(debian_sources "$1" | sed -n "/ $1 main$/s/^deb /deb-src /p")"
}

apt_get() {
	apt-get "${apt_options[@]}" -qq -o APT::Sandbox::User="$(id -un)" "$@"
}

[[ $cache != *[[:space:]:]* ]] ||
	die "Kbuild cannot work in '$cache': set KOBJC_CACHE to a path" \
		"without spaces or colons"
