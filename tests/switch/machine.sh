# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# Sourced in a guest, to install kobjc on a machine with a member and an outsider.
# The guest's files are the host's, so all that changes is first put in its memory.
[[ ${KOBJC_MODULE-} ]] || { echo "$0 must run in a guest"; exit 1; }
[[ ${1-} == unshared ]] || exec unshare --mount "$0" unshared

prefix=/run/prefix
group=4000 member=4001 outsider=4002

make_machine() (
	set -e
	mount -t tmpfs -o mode=755 none /run
	mount -t tmpfs none /var/cache/ldconfig
	mkdir -p /run/etc/ld.so.conf.d $prefix
	cp -a /etc/alternatives /run/etc
	mount --bind /run/etc /etc
	echo 'include /etc/ld.so.conf.d/*.conf' >/etc/ld.so.conf
	echo "/usr/lib/$(uname -m)-linux-gnu" >/etc/ld.so.conf.d/multiarch.conf
	printf '%s:x:%d:%d::/:/bin/sh\n' root 0 0 member $member $member \
		outsider $outsider $outsider >/etc/passwd
	printf '%s\n' root:x:0: kobjc:x:$group:member >/etc/group
	/sbin/ldconfig -X
	cd "$KOBJC_BUILD"
	cp -rP --parents --no-preserve=all sbin bin/kobjc{,-run} lib/kobjc/{gnu,switch} \
		share/kobjc $prefix
	chmod -R 755 $prefix
)

make_machine
# shellcheck disable=SC2181 # a test of its status would turn off its set -e
(($? == 0)) || exit 1

# shellcheck source=../guest/tap.sh
. "$(dirname "$0")/../guest/tap.sh"
PATH=$prefix/bin:$prefix/sbin:/usr/bin:/usr/sbin
chmod 755 "$scratch"
trap 'chown 0:0 /dev/kobjc; chmod 600 /dev/kobjc; rm -rf "$scratch"' EXIT

# As udev would.
give_device_to_group() {
	chown :$group /dev/kobjc
	chmod 660 /dev/kobjc
}
give_device_to_group

as() {
	setpriv --reuid "${!1}" --regid "${!1}" --init-groups "${@:2}"
}

# in_sandbox 'BWRAP OPTIONS' COMMAND...
in_sandbox() {
	local options

	read -ra options <<<"$1"
	bwrap --bind / / "${options[@]}" --chdir / "${@:2}"
}

# Until the calling case ends.
unload_module() {
	rmmod kobjc
	trap 'insmod "$KOBJC_MODULE"; give_device_to_group' EXIT
}
