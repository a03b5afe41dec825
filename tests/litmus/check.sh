#!/bin/bash
# SPDX-License-Identifier: MIT
# check.sh [HERD7...]: has herd7 show that each bad outcome is forbidden, and that
# it is allowed without any one kind of instruction that the file says it needs.
herd7=("$@")
if (($# == 0)); then
	herd7=("$("$(dirname "$0")/fetch-herd7.sh")") || exit
fi

. "$(dirname "$0")/../guest/tap.sh"

declare -A weaken=(
	[STLR]='s/STLR /STR /'
	[LDAR]='s/LDAR /LDR /g'
	[DMB]='s/DMB ISHST/NOP/'
)

observation() {
	"${herd7[@]}" "$1" | awk '$1 == "Observation" { print $3 }'
}

check() {
	local file=$KOBJC_SOURCE/tests/litmus/$1.litmus needs kind

	expect 'as written' "$(observation "$file")" Never
	needs=$(grep -oP 'Needs: \K.+' "$file")
	for kind in $needs; do
		sed "${weaken[$kind]}" "$file" >weak.litmus
		expect "without $kind" "$(observation weak.litmus)" Sometimes
	done
}

for file in "$KOBJC_SOURCE"/tests/litmus/*.litmus; do
	name=$(basename "$file" .litmus)
	eval "test_$name() { check $name; }"
done

run_cases
