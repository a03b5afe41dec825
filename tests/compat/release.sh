# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Sourced by the tests here. It skips them where a release could not be had.
. "$(dirname "$0")/../guest/tap.sh"

first=$(echo "$KOBJC_BUILD"/release/50c3f45*)
second=$(echo "$KOBJC_BUILD"/release/23f48ae*)
for release in "$first" "$second"; do
	[[ ! -e $release/absent ]] || skip "$(<"$release/absent")"
done
