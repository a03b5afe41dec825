#!/bin/bash
# SPDX-License-Identifier: MIT
# In a guest: kobjc doctor, the library and kobjc-run each give the remedy that applies.
. "$(dirname "$0")/machine.sh"

strict=(env "LD_LIBRARY_PATH=$prefix/lib/kobjc/gnu")

# Prints "usable runtime check: remedy ..." from the JSON in out.
summarize() {
	python3 -I -c 'import json
document = json.load(open("out"))
checks = document["checks"]
assert " ".join(checks) == "module versions device group sandbox switch"
print(document["usable"], document["runtime"],
      *(name + ": " + check["remedy"] for name, check in checks.items() if check["remedy"]),
      sep="|")' >summary
}

# diagnosis STATUS SUMMARY [WRAPPER...]
diagnosis() {
	expect_status "$1" "${@:3}" kobjc doctor --json
	summarize
	expect_in summary "^$2\$"
}

# barred CHECK REMEDY [WRAPPER...]: that one check fails, and the library agrees.
barred() {
	diagnosis 1 "False\|gcc\|$1: [^|]*$2[^|]*" "${@:3}"
	expect_status 1 "${@:3}" "${strict[@]}" lsar --version
	expect lines "$(wc -l <err)" 1
	expect_in err "cannot use /dev/kobjc: .*$2.*, or run the program with kobjc-run\$"
}

test_all_is_well() {
	diagnosis 0 'True\|gcc' as member
	diagnosis 0 'True\|kobjc' "${strict[@]}"
	expect_status 0 as member kobjc doctor
	expect_in out "^module +loaded in Linux $(uname -r)"
	expect_in out "^group +the device's is kobjc, and this process is in it"
	expect_in out '^switch +off'
	expect_in out "get GCC's library, /usr/lib/.*/libobjc.so.4"
}

test_outside_the_group() {
	barred group 'adduser .USER kobjc' as outsider
	expect_status 1 as outsider kobjc doctor
	expect_in out '^ +Remedy: join'
	diagnosis 1 'False\|gcc\|group: log in again.*' \
		setpriv --reuid $member --regid $member --clear-groups
}

test_a_device_that_is_only_for_root() {
	trap give_device_to_group EXIT
	chown :0 /dev/kobjc
	barred device 'udev rule' as member
}

test_sandboxes() {
	barred sandbox 'the module is loaded.*BindPaths' in_sandbox '--dev /dev'
	barred sandbox 'allow the device' in_sandbox '--dev /dev --bind /dev/kobjc /dev/kobjc'
	barred sandbox 'on a host that has the module' in_sandbox '--dev /dev --tmpfs /sys'
	barred device 'remove it' in_sandbox '--dev /dev --dev-bind /dev/null /dev/kobjc'
	expect_status 0 in_sandbox '--dev /dev' kobjc ps
}

test_a_node_from_an_earlier_load() {
	# Reserved for local use, so no driver has it.
	mknod /dev/stale c 60 0
	trap 'rm /dev/stale' EXIT
	barred device 'restart this container' in_sandbox '--dev /dev --dev-bind /dev/stale /dev/kobjc'
}

test_without_the_module() {
	unload_module
	barred module 'sudo modprobe kobjc'
	expect_in summary "linux-headers-$(uname -r)"
}

test_the_switch() {
	kobjc-switch on
	trap 'kobjc-switch off' EXIT
	diagnosis 0 'True\|kobjc' as member
	barred group adduser as outsider
	diagnosis 1 'True\|gcc\|switch: .*LD_LIBRARY_PATH.*' \
		env "LD_LIBRARY_PATH=/usr/lib/$(uname -m)-linux-gnu"
	rm -r /run/kobjc
	diagnosis 1 'True\|gcc\|switch: sudo kobjc-switch refresh.*'
}

test_an_outsider_who_has_no_guest_is_told_of_the_group() {
	install -D -m 755 /usr/bin/false $prefix/libexec/kobjc/kobjc-kernel
	expect_status 125 as outsider kobjc-run true
	expect_in err 'you need no guest: join the device'
}

run_cases
