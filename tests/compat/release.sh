# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Sourced by the tests here. It skips them where the release could not be had.
. "$(dirname "$0")/../guest/tap.sh"

release=$KOBJC_BUILD/release
[[ ! -e $release/absent ]] || skip "$(<"$release/absent")"
