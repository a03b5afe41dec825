#!/bin/bash
# SPDX-License-Identifier: MIT
# In the guest of systemd.sh: the life of a machine that is switched to kobjc. At
# each step Debian's programs must run for everybody, on the runtime that is named.
[[ ${BOOT-} && $0 == /srv/* ]] || { echo "$0: run make test-systemd"; exit 1; }
KOBJC_BUILD=/srv
# shellcheck source=../guest/tap.sh
. /srv/tap.sh
export DEBIAN_FRONTEND=noninteractive

declare -A directory=([kobjc]=/usr/lib/kobjc/.* [gcc]='(/usr)?/lib/x86_64-linux-gnu')

# The drop-in of the manual.
unit=(Wants=modprobe@kobjc.service After=modprobe@kobjc.service DynamicUser=yes PrivateDevices=yes
	SupplementaryGroups=kobjc BindPaths=-/dev/kobjc DeviceAllow=/dev/kobjc)

as() {
	setpriv --reuid "$1" --regid "$1" --init-groups --reset-env "${@:2}"
}

# service PROPERTY... -- COMMAND...
service() {
	local properties=()

	while [[ $1 != -- ]]; do
		properties+=(--property "$1")
		shift
	done
	systemd-run --quiet --wait --pipe --collect "${properties[@]}" "$@" </dev/null | cat
	return "${PIPESTATUS[0]}"
}

# gets kobjc|gcc [WRAPPER...]
gets() {
	expect_status 0 "${@:2}" env LD_DEBUG=files sh -c 'lsar /srv/archive.zip && plparse /srv/list'
	expect_in out 'archive.zip: Zip'
	expect_in err 'a dictionary'
	grep -oP 'calling init: \K.*/libobjc\.so.*' err | grep -v 'switch/libobjc' >runtimes
	expect runtimes "$(wc -l <runtimes)" 2
	expect "of them $1" "$(grep -cE "^${directory[$1]}/libobjc" runtimes)" 2
}

# members_get kobjc|gcc: and so does root, while an outsider gets GCC's.
members_get() {
	gets "$1"
	gets "$1" as member
	gets gcc as outsider
}

# advice CHECK REMEDY [WRAPPER...]
advice() {
	expect_status 1 "${@:3}" kobjc doctor
	expect remedies "$(grep -c Remedy: out)" 1
	grep -A1 "^$1 " out >check
	expect_in check "Remedy: .*$2"
}

# install_from DIRECTORY: DKMS takes the module that the host has compiled from the
# package's source. test-deb has DKMS compile it.
install_from() {
	local version

	version=$(dpkg-deb --field "$1"/kobjc-dkms_*.deb Version)
	echo "MAKE[0]='cp $1/kobjc.ko .'; CLEAN=true" >"/etc/dkms/kobjc-$version.conf"
	dpkg -i --auto-deconfigure "$1"/*.deb
	expect built "$(dkms status kobjc)" "kobjc/$version, $(uname -r), x86_64: installed"
}

settled() {
	"$@"
	udevadm settle
}

boot1_1_the_last_release_is_installed() {
	echo '{ key = value; }' >/srv/list
	install_from /srv/old
	useradd --groups kobjc member
	useradd outsider
	settled modprobe kobjc
	members_get gcc
}

boot1_2_an_upgrade_turns_the_switch_on_over_the_old_module() {
	echo 'kobjc-gnu kobjc-gnu/switch boolean true' | debconf-set-selections
	install_from /srv/new
	expect switch "$(kobjc-switch status)" on
	members_get gcc
	advice versions 'reload the module' as member
}

boot1_3_the_module_is_reloaded() {
	modprobe -r kobjc
	settled modprobe kobjc
	members_get kobjc
}

boot1_4_a_later_upgrade_keeps_what_the_command_chose() {
	kobjc-switch off
	dpkg -i /srv/new/kobjc-gnu_*.deb
	members_get gcc
	kobjc-switch on
	dpkg -i /srv/new/kobjc-gnu_*.deb
	members_get kobjc
}

boot2_1_users() {
	members_get kobjc
	expect_status 0 as member kobjc doctor
	expect_in out "get kobjc's library"
	advice group adduser as outsider
}

boot2_2_services() {
	local private=PrivateDevices=yes bound=BindPaths=/dev/kobjc allowed=DeviceAllow=/dev/kobjc

	gets kobjc service --
	gets gcc service DynamicUser=yes --
	gets kobjc service DynamicUser=yes SupplementaryGroups=kobjc --
	gets gcc service $private --
	advice sandbox 'module is loaded.*BindPaths=' service $private --
	gets gcc service $private $bound --
	advice sandbox DeviceAllow= service $private $bound --
	gets kobjc service $private $bound $allowed --
	gets gcc service DevicePolicy=closed --
	gets kobjc service DevicePolicy=closed $allowed --
	gets kobjc service "${unit[@]}" --
}

boot2_3_bwrap() {
	local sandbox=(as member bwrap --ro-bind / / --dev /dev --chdir /)

	gets gcc "${sandbox[@]}"
	advice sandbox --dev-bind "${sandbox[@]}"
	gets kobjc "${sandbox[@]}" --dev-bind /dev/kobjc /dev/kobjc
	gets gcc "${sandbox[@]}" --bind /dev/kobjc /dev/kobjc
}

boot2_4_ldconfig_while_the_module_is_unloaded() {
	modprobe -r kobjc
	members_get gcc
	advice module 'sudo modprobe kobjc$'
	ldconfig
	settled modprobe kobjc
	members_get kobjc
}

boot2_5_a_module_of_another_version() {
	settled modprobe -r kobjc
	settled insmod /srv/old/kobjc.ko
	members_get gcc
	rmmod kobjc
	settled modprobe kobjc
	gets kobjc
}

boot3_1_a_kernel_without_the_module() {
	expect_status 1 modprobe kobjc
	members_get gcc
	advice module 'linux-headers-6\.12' as member
	ldconfig
	gets gcc service "${unit[@]}" --
}

boot4_1_the_first_kernel_again() {
	members_get kobjc
}

boot4_2_the_module_is_removed() {
	modprobe -r kobjc
	dpkg --remove kobjc-dkms
	members_get gcc
}

boot4_3_all_is_removed() {
	settled insmod /srv/new/kobjc.ko
	gets kobjc
	dpkg --remove kobjc-gnu kobjc-tools
	members_get gcc
	expect 'in the cache' "$(ldconfig -p | grep kobjc)" ''
	dpkg --purge kobjc-gnu kobjc-tools kobjc-dkms
	rm /etc/dkms/kobjc-*.conf
	expect left "$(find /etc /run/ /usr/{lib,sbin,src} -maxdepth 3 -name '*kobjc*' \
		! -path '/run/udev/*')" ''
}

for name in $(compgen -A function "boot${BOOT}_"); do
	eval "test_${name#*_}() { $name; }"
done
udevadm settle
run_cases && echo '# all passed'
