# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Sourced by the tests here. Each runs in an empty directory of its own.
set -u

scratch=$(mktemp -d /tmp/kobjc-test.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/work"
cd "$scratch/work" || exit 1
export PATH=$KOBJC_BUILD/bin:$PATH
# The guest of a cross build has a kobjc-run of its own.
[[ -z ${KOBJC_MODULE-} ]] || PATH=$KOBJC_BUILD/guest-bin:$PATH

# Leaves a mark, since the status of a pipe's head or a $(...) may go unread.
fail() {
	touch "$scratch/failed"
	exit 1
}

# expect WHAT GOT WANTED
expect() {
	[[ $2 == "$3" ]] && return
	printf '%s: got %q, wanted %q\n' "$@" >&2
	fail
}

# expect_in FILE PATTERN
expect_in() {
	grep -qE -- "$2" "$1" && return
	echo "no '$2' in $1:" >&2
	cat "$1" >&2 || true
	fail
}

# expect_status STATUS COMMAND...: leaves the output in the files out and err.
expect_status() {
	local status=0

	"${@:2}" >out 2>err || status=$?
	((status == $1)) || cat err
	expect "status of ${*:2}" "$status" "$1"
}

skip() {
	echo "$*"
	exit 77
}

# Runs each function whose name starts with test_, in a subshell with set -e.
run_cases() {
	local name number=0 names failed=0 status

	mapfile -t names < <(compgen -A function test_)
	((${#names[@]})) || { echo 'no function is named test_*'; return 1; }
	echo "1..${#names[@]}"
	for name in "${names[@]}"; do
		rm -f "$scratch/failed"
		(set -e; "$name") >"$scratch/log" 2>&1
		status=$?
		[[ ! -e $scratch/failed ]] || status=1
		case $status in
		0) echo "ok $((++number)) ${name#test_}" ;;
		77) echo "ok $((++number)) ${name#test_} # SKIP $(<"$scratch/log")" ;;
		*)
			sed 's/^/# /' "$scratch/log"
			echo "not ok $((++number)) ${name#test_}"
			failed=1
			;;
		esac
	done
	return $failed
}
