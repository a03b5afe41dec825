#!/bin/bash
# SPDX-License-Identifier: MIT
#
# released-debs.sh COMMIT DIRECTORY: builds that commit's packages in DIRECTORY/deb,
# from git's history and by its own rules.
set -euo pipefail

rm -rf "$2"
mkdir -p "$2/source"
git archive "$1" | tar -x -C "$2/source"
env -u MAKEFLAGS -u MAKELEVEL make -s -C "$2/source" B="$2" deb >"$2/log" 2>&1 || {
	cat "$2/log"
	exit 1
}
touch "$2/complete"
