#!/bin/bash
# SPDX-License-Identifier: MIT
# deb.sh SCRIPT: runs it on Debian's stock kernel, with the packages that it needs.
set -euo pipefail

prepare=$KOBJC_BUILD/libexec/kobjc/kobjc-kernel
kernel=$("$prepare" kernel 6.1)
mkdir -p "$KOBJC_BUILD/deb/debian"
cd "$KOBJC_BUILD/deb/debian"
"$prepare" download dkms udev systemd libsystemd-shared linux-kbuild-6.1
"$prepare" usr-status >status

exec "$KOBJC_BUILD/bin/kobjc-run" --kernel 6.1 --no-module --memory 3072 \
	--timeout 3000 "$KOBJC_SOURCE/tests/packaging/$1" "$kernel"
