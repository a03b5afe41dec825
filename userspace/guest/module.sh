# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154,SC2164
#
# A part of kobjc-kernel, with its variables and its set -e: building kobjc.ko.

module_source=${KOBJC_MODULE_SOURCE:-$here/module}

# module_files DIR: the module's sources, without what Kbuild adds to them.
module_files() (
	cd "$1"
	{ find -H Kbuild Kconfig kmod include/uapi tests/kunit 2>/dev/null || :; } |
		grep -E '(^|/)(Kbuild|Kconfig|Makefile)$|\.[chS]$' |
		sed '/\.mod\.c$/d' | sort
)

module_digest() (
	cd "$1"
	shift
	{ module_files . | xargs -d '\n' sha256sum; printf '%s\n' "$@"; } | digest
)

# Leaves unchanged files alone, so that Kbuild rebuilds only what it must.
mirror_module_sources() {
	local file

	mkdir -p "$1"
	touch "$1" "$1/Kbuild"
	module_files "$1" | while read -r file; do
		[[ -e $module_source/$file ]] || rm "$1/$file"
	done
	module_files "$module_source" | while read -r file; do
		install -CD -m 644 "$module_source/$file" "$1/$file"
	done
}

# build_module KERNEL_DIR [VAR=VALUE...]: prints the directory of kobjc.ko.
build_module() {
	local dir=$1 work result

	shift
	work=$dir/work/$({ realpath "$module_source"; echo "$@"; } | digest)
	lock "$work"
	mirror_module_sources "$work"
	[[ ! -t 2 ]] || say "building kobjc.ko for the $kernel kernel"
	kbuild -s -C "$dir/build" M="$work" "$@" modules >"$work/log" 2>&1 || {
		cat "$work/log" >&2
		die "kobjc.ko did not build for the $kernel kernel"
	}
	# The sources may have been edited since they were last hashed.
	result=$dir/modules/$(module_digest "$work" "$@")
	mkdir -p "$result"
	ln -sfn "$work" "$result/objects"
	cp "$work/kobjc.ko" "$result/new.$$"
	mv "$result/new.$$" "$result/kobjc.ko"
	find "$dir/work" "$dir/modules" -mindepth 1 -maxdepth 1 -type d \
		-mtime +30 -exec rm -rf {} +
	echo "$result"
}

# module KERNEL_DIR [VAR=VALUE...]
module() {
	local result

	[[ -e $module_source/Kbuild ]] ||
		die "the module's sources are not in $module_source"
	result=$1/modules/$(module_digest "$module_source" "${@:2}")
	[[ -e $result/kobjc.ko ]] || result=$(build_module "$@")
	echo "$result/kobjc.ko"
}
