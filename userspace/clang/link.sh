# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# The part of kobjc-clang that gives a link what Apple's linker does unasked. It
# works on the caller's arrays: clang, arguments and after.
# shellcheck disable=SC2154

# Whether an option might drop classes, or is one of Apple's that keep them.
concerns_classes() {
	local argument files=()

	for argument in "${arguments[@]}"; do
		[[ $argument != @* ]] || files+=("${argument#@}")
	done
	grep -qsE 'as-needed|start-stop-gc|-ObjC\b|-(all|force)_load' - "${files[@]}" \
		<<<"${arguments[*]}"
}

# spell_out ARGUMENT...: adds them to $words in one spelling. Response files are
# read, and each of the linker's words gets a -Wl of its own.
spell_out() {
	local parts

	while (($#)); do
		case $1 in
		@*)
			mapfile -d '' parts < <(xargs -r -a "${1#@}" printf '%s\0')
			spell_out "${parts[@]}"
			;;
		-Wl,*)
			IFS=, read -ra parts <<<"${1#-Wl,}"
			words+=("${parts[@]/#/-Wl,}")
			;;
		-Xlinker)
			if [[ $2 == *,* ]]; then words+=("$1" "$2"); else words+=("-Wl,$2"); fi
			shift
			;;
		-[lL]) words+=("$1$2") && shift ;;
		-ObjC) words+=(--start-no-unused-arguments -ObjC --end-no-unused-arguments) ;;
		-all_load | -force_load) words+=("-Wl,$1") ;;
		*) words+=("$1") ;;
		esac
		shift
	done
}

# find_library NAME SUFFIX...: sets $library as the linker would resolve -lNAME.
find_library() {
	local name=$1 directory suffix

	shift
	for directory in "${directories[@]}"; do
		for suffix; do
			library=$directory/lib$name$suffix
			[[ $name != :* ]] || library=$directory/${name#:}
			[[ ! -f $library ]] || return 0
		done
	done
}

list_directories() {
	local argument line defaults

	directories=()
	for argument in "${words[@]#-Wl,}"; do
		[[ $argument != -L?* ]] || directories+=("${argument#-L}")
	done
	line=$("${clang[@]}" -print-search-dirs)
	IFS=: read -ra defaults <<<"${line##*libraries: =}:${LIBRARY_PATH-}:/usr/local/lib"
	directories+=("${defaults[@]}")
}

# Adds to $kept the members of $library that define a class or a category. An
# object file then has relocations for the list, and bitcode has its name.
add_members() {
	local into=$scratch/${#kept[@]} name copy members=()
	local -A copies=()

	mkdir "$into"
	if [[ $(head -c 7 "$library") == '!<thin>' ]]; then
		mapfile -t members < <(ar t "$library")
	else
		ar x --output "$into" "$library"
		# Several may have one name, and the last has overwritten the others.
		while IFS= read -r name; do
			copies[$name]=$((${copies[$name]-0} + 1))
			members+=("$into/${copies[$name]}/$name")
		done < <(ar t "$library")
		mkdir "$into/1"
		find "$into" -maxdepth 1 -type f -exec mv -t "$into/1" {} +
		for name in "${!copies[@]}"; do
			for ((copy = copies[$name] > 1 ? copies[$name] : 0; copy; copy--)); do
				mkdir -p "$into/$copy"
				ar xN $copy --output "$into/$copy" "$library" "$name"
			done
		done
	fi
	while IFS= read -r name; do
		kept+=(-Xlinker "$name")
	done < <(grep -lE '\.relaobjc_(class|cat)list|OBJC_LABEL_(CLASS|CATEGORY)_\$' \
		/dev/null "${members[@]}")
}

# Nothing refers to a category, nor to a class that is only looked up by name. So
# this keeps such shared libraries despite --as-needed, and gives -ObjC, -all_load
# and -force_load their meaning for archives.
keep_classes() {
	local argument previous='' library suffixes=(.so .a) words=() kept=() directories
	local is_whole='' loads=''
	local -A opened=()

	spell_out "${arguments[@]}"
	list_directories
	[[ " ${words[*]} " != *[\ ,]-ObjC\ * ]] || loads=objc
	[[ " ${words[*]} " != *,-all_load\ * ]] || loads=all
	for argument in "${words[@]}"; do
		library=''
		case ${previous#-Wl,}:${argument#-Wl,} in
		-[ohfFR]:* | -Xlinker:* | -*soname:* | -*exclude-libs:*) ;;
		*:-Bstatic) suffixes=(.a) ;;
		*:-Bdynamic) suffixes=(.so .a) ;;
		*:-*no-whole-archive) is_whole='' ;;
		*:-*whole-archive) is_whole=yes ;;
		*:-l?*) find_library "${argument#*-l}" "${suffixes[@]}" ;;
		*:[!-]*.a | *:[!-]*.so | *:[!-]*.so.*) library=${argument#-Wl,} ;;
		esac
		[[ -f $library ]] || library=''

		if [[ $argument == -Wl,@(-ObjC|-all_load|-force_load) ]]; then
			:
		elif [[ $library && $library != *.a ]] && grep -qF kobjc_image_start "$library"; then
			kept+=('-Wl,--push-state,--no-as-needed' "$argument" '-Wl,--pop-state')
		elif [[ $library != *.a || $is_whole || ${opened[$library]-} ]]; then
			kept+=("$argument")
		elif [[ $loads == all || $previous == -Wl,-force_load ]]; then
			opened[$library]=yes
			kept+=('-Wl,--whole-archive' "$argument" '-Wl,--no-whole-archive')
		elif [[ $loads == objc ]]; then
			opened[$library]=yes
			add_members
			kept+=("$argument")
		else
			kept+=("$argument")
		fi
		previous=$argument
	done
	arguments=("${kept[@]}")
	# Only their bounds refer to the lists of classes.
	[[ ${words[*]} != *[\ ,z]start-stop-gc* ]] || after+=('-Wl,-z,nostart-stop-gc')
}

uses_arc() {
	local argument

	for argument in "${arguments[@]}"; do
		[[ $argument != -fobjc-arc ]] || return 0
		[[ $argument != *.[oa] ]] || ! grep -qsF llvm.objc. "$argument" || return 0
	done
	return 1
}

# Before release 20, LLVM leaves out of LTO a pass that ARC needs, and then aborts.
# Only lld can be told to add it.
complete_lto_pipeline() {
	local version level=2 pipeline=lto argument

	version=$("${clang[@]}" -dumpversion)
	((${version%%.*} < 20)) && uses_arc || return 0
	if [[ ! $linker ]]; then
		linker=lld
		after+=(-fuse-ld=lld)
	fi
	[[ $linker == *lld* ]] ||
		fail "ARC with -flto needs -fuse-ld=lld, or clang 20 or later"

	for argument in "${arguments[@]}"; do
		[[ $argument != -O[0-3] ]] || level=${argument#-O}
	done
	[[ $lto != -flto=thin ]] || pipeline=thinlto
	after+=(-Xlinker "--lto-newpm-passes=$pipeline<O$level>,function(objc-arc-contract)")
}
