#!/bin/bash
# SPDX-License-Identifier: MIT
#
# build-release.sh COMMIT DIRECTORY PROGRAM...
# Builds COMMIT's libraries and test programs, and lists them in DIRECTORY/programs.
# Where git does not have COMMIT, it leaves the reason in DIRECTORY/absent.
set -euo pipefail

commit=$1 release=$2
shift 2
programs=("${@/#/$release/build/tests/}")

rm -f "$release"/{absent,programs}
mkdir -p "$release"
if ! why=$(git cat-file -e "$commit" 2>&1); then
	echo "git's history here lacks the release, $commit${why:+: ${why%%$'\n'*}}" \
		>"$release/absent"
	exit 0
fi

# Files get the commit's time, so what was built from them stays up to date.
git archive --prefix=source/ "$commit" | tar -x -C "$release"

# Today's make variables and flags must not reach the release's rules.
env -i PATH="$PATH" make -s -C "$release/source" B="$release/build" say= \
	CC="$CC" CLANG="$CLANG" INLINE_SUPPORTED=19 lib "${programs[@]}"

# Today's test of tagged pointers, with the release's own sends, probes and guards.
for package in kobjc kobjc-inline; do
	[[ -e $release/build/lib/pkgconfig/$package.pc ]] || continue
	read -ra flags < <(PKG_CONFIG_PATH=$release/build/lib/pkgconfig \
		pkg-config --cflags --libs $package)
	compiler=$CLANG
	[[ $package == kobjc ]] || compiler=clang-19
	programs+=("$release/build/tests/tagged-$package")
	$compiler -O2 -D_GNU_SOURCE -Itests/runtime -o "${programs[-1]}" \
		tests/objects/tagged.m "${flags[@]}"
done
printf '%s\n' "${programs[@]}" >"$release/programs"
