#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The library exports every function that the public headers declare.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for header in include/objc/*.h; do
	echo "#include <${header#include/}>"
done | $CLANG -x objective-c -fobjc-runtime=macosx-10.15 -fblocks -Iinclude \
	-fsyntax-only -Xclang -ast-dump - >"$work/tree"

# The dump has one line for each function, and then one for each attribute.
awk '
	/^.-/ { name = "" }
	/^.-FunctionDecl/ { sub(/ \047.*/, ""); name = $NF }
	/-VisibilityAttr/ && name { print name }
' "$work/tree" | sort -u >"$work/declared"

# One from each end of the headers shows that the dump was understood.
grep -qx sel_getName "$work/declared"
grep -qx _objc_msgForward "$work/declared"

nm -D --defined-only --without-symbol-versions -j \
	"$KOBJC_BUILD/lib/libkobjc.so.1" | sort -u >"$work/exported"

if comm -23 "$work/declared" "$work/exported" | grep .; then
	echo "these functions are declared but not exported"
	exit 1
fi
echo "all $(wc -l <"$work/declared") declared functions are exported"
