# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Sourced by the tests that run one binary on GCC's library and on ours.
. "$(dirname "${BASH_SOURCE[0]}")/../guest/tap.sh"

# shellcheck disable=SC2034 # The tests use it.
programs=$KOBJC_BUILD/tests/gnu
gnu_directory=$KOBJC_BUILD/lib/kobjc/gnu
compilers=(gcc clang)
ulimit -c 0
# A guest's own memory is much quicker than the host's files.
work=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$scratch" "$work"' EXIT
cd "$work" || exit 1
export HOME=$work

# run_on stock|ours COMMAND...: in the directory of that name, which then has the
# output and the exit status too. The loader says which library it started.
# These use few other programs, since starting one is slow in a guest.
run_on() {
	local status=0 directory=/lib/$HOSTTYPE-linux-gnu started pattern logs

	[[ $1 == stock ]] || directory=$gnu_directory
	(cd "$1" && LD_LIBRARY_PATH=$directory LD_DEBUG=files \
		LD_DEBUG_OUTPUT=../loader-$1 exec "${@:2}" >stdout 2>stderr) || status=$?
	echo $status >"$1/status"

	logs=("loader-$1".*)
	pattern=$'calling init: ([^\n]*/libobjc[^\n]*)'
	[[ ! $(<"${logs[0]}") =~ $pattern ]] || started=${BASH_REMATCH[1]}
	expect "library of $2" "${started:-}" "$directory/libobjc.so.4"
}

start_afresh() {
	rm -rf stock ours loader-*
	mkdir stock ours
}

# expect_same STATUS COMMAND...: the same output and files, and that status.
expect_same() {
	start_afresh
	run_on stock "${@:2}"
	run_on ours "${@:2}"
	# GNUstep's log has the time and the process.
	[[ ! -s ours/stderr ]] ||
		sed -i -E 's/^[-0-9]+ [:.0-9]+ ([^[]*)\[[:0-9]+\]/\1/' {stock,ours}/stderr
	diff -ru stock ours
	[[ $(<ours/status) == "$1" ]] || cat ours/std{out,err}
	expect "status of ${*:2}" "$(<ours/status)" "$1"
}

# compare_programs NAME...: a case for each program from each compiler.
compare_programs() {
	local name compiler

	for name; do
		for compiler in "${compilers[@]}"; do
			eval "test_${name}_from_$compiler() {
				expect_same 0 \"\$programs/$compiler/$name\"
				[[ -s ours/stdout ]]
			}"
		done
	done
}

# check_programs COMPILER/NAME...: a case for each program, which checks ours alone.
check_programs() {
	local name

	for name; do
		eval "test_${name#*/}_from_${name%/*}() {
			LD_LIBRARY_PATH=\$gnu_directory \"\$programs/$name\"
		}"
	done
}
