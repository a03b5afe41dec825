# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for kobjc(1).

_kobjc_options() {
	local filters='--class --selector --image --exclude-class --exclude-selector'

	echo --json
	case $1 in
	classes) echo --dot ;;
	class) echo --inherited ;;
	changes) echo "$filters" ;;
	sample) echo --output --trace --seconds --rate --idle --folded ;;
	heap) echo --output --seconds ;;
	trace) echo "$filters" --output --count --summary --buffer-size ;;
	profile) echo --output --trace --buffer-size ;;
	esac
}

# Adds the lines of standard input that start with $1. Processes choose their own
# names, so these never go through compgen -W, which would expand them.
_kobjc_offer() {
	local word

	while IFS= read -r word; do
		[[ $word != "$1"* ]] || COMPREPLY+=("$(printf %q "$word")")
	done
}

_kobjc() {
	local word=$2 previous=$3 command=${COMP_WORDS[1]} i operands=()
	local valued='^(-o|--(class|selector|image|exclude-.*|output|trace|seconds|rate|count|buffer-size))$'

	COMPREPLY=()
	if ((COMP_CWORD == 1)); then
		_kobjc_offer "$word" < <(printf '%s\n' ps classes class caches changes \
			stacks sample heap trace profile doctor --help --version)
		return
	fi

	for ((i = 2; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == -- ]]; then
			((i < COMP_CWORD - 1)) || _kobjc_offer "$word" < <(compgen -c -- "$word")
			return
		fi
		[[ ${COMP_WORDS[i]} == -* || ${COMP_WORDS[i - 1]} =~ $valued ]] ||
			operands+=("${COMP_WORDS[i]}")
	done

	if [[ $previous =~ $valued ]]; then
		return
	elif [[ $word == -* ]]; then
		_kobjc_offer "$word" < <(_kobjc_options "$command" | tr ' ' '\n')
	elif [[ $command == profile ]]; then
		((${#operands[@]})) || _kobjc_offer "$word" < <(compgen -c -- "$word")
	elif [[ $command == class && ${#operands[@]} == 1 ]]; then
		_kobjc_offer "$word" < <("$1" classes "${operands[0]}" 2>/dev/null |
			awk '{ print $1 }')
	elif [[ $command != ps && $command != doctor && ${#operands[@]} == 0 ]]; then
		_kobjc_offer "$word" < <("$1" ps 2>/dev/null |
			sed -En '2,$s/^ *([0-9]+)( +[-0-9]+){6}  (.*)/\1\n\3/p')
	fi
}

complete -o default -F _kobjc kobjc
