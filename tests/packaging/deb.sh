#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs deb-guest.sh on Debian's stock kernel, with the packages that it needs.
set -euo pipefail

kernel=$("$KOBJC_BUILD/libexec/kobjc/kobjc-kernel" kernel 6.1)
cd "$KOBJC_BUILD/deb"
mkdir -p debian
(cd debian && apt-get -qq -o APT::Sandbox::User="$(id -un)" \
	download dkms udev systemd libsystemd-shared)

exec "$KOBJC_BUILD/bin/kobjc-run" --kernel 6.1 --no-module --memory 3072 \
	--timeout 3000 "$KOBJC_SOURCE/tests/packaging/deb-guest.sh" "$kernel"
