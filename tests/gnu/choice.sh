#!/bin/bash
# SPDX-License-Identifier: MIT
# kobjc-run --gnu never lets a command run on GCC's library.
. "$(dirname "$0")/../guest/tap.sh"

stock=/usr/lib/x86_64-linux-gnu
cat >main.c <<'END'
#include <stdlib.h>
int main(void) { return system("cat /proc/$PPID/maps"); }
END

link() {
	"$CC" main.c -Wl,--no-as-needed -o "$@"
}

# expect_refusal PATTERN COMMAND...
expect_refusal() {
	expect_status 125 "${@:2}"
	expect_in err "^kobjc-run: --gnu .*$1"
	expect lines "$(wc -l <err)" 1
}

test_an_rpath_is_refused() {
	local rpath=-Wl,--disable-new-dtags,-rpath

	link direct -lobjc $rpath,$stock
	expect_refusal "direct: it would load $stock/libobjc.so.4" kobjc-run --gnu ./direct
	PATH=/absent::$PATH expect_refusal DT_RPATH kobjc-run --gnu direct

	# $ORIGIN is where the file is, and not where a link to it is.
	mkdir private
	cp $stock/libobjc.so.4 private
	link private/libmiddle.so -shared -lobjc
	link private/indirect -Lprivate -lmiddle "$rpath,\$ORIGIN"
	ln -s private/indirect linked
	expect_refusal private/libobjc.so.4 kobjc-run --gnu ./linked
}

test_preloading_is_refused() {
	printf '#!/bin/sh\n' >script
	chmod +x script
	expect_refusal "LD_PRELOAD brings in $stock/libobjc.so.4.0.0" \
		env LD_PRELOAD=$stock/libobjc.so.4.0.0 kobjc-run --gnu ./script
}

test_set_id_is_refused() {
	local mode

	link program -lobjc
	for mode in 4755 2755; do
		chmod $mode program
		expect_refusal 'program: it is set-ID' kobjc-run --gnu ./program
	done
}

test_a_missing_library_is_an_error() {
	install -D "$KOBJC_BUILD/bin/kobjc-run" tree/bin/kobjc-run
	expect_refusal 'needs .*/tree/lib/kobjc/gnu/libobjc.so.4' tree/bin/kobjc-run --gnu true
}

test_what_yields_to_the_search_path_runs() {
	link runpath -lobjc -Wl,--enable-new-dtags,-rpath,$stock
	LD_PRELOAD=libm.so.6 LD_LIBRARY_PATH=$stock \
		expect_status 0 kobjc-run --gnu --guest uml --timeout 600 ./runpath
	expect_in out "$KOBJC_BUILD/lib/kobjc/gnu/libobjc.so.4"
}

run_cases
