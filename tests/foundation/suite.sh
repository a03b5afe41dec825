#!/bin/bash
# SPDX-License-Identifier: MIT
#
# GNUstep Base's own tests: those that lean most on the runtime, or the folders
# that the arguments name. They are compiled here, and each runs in a guest.
. "$(dirname "$0")/../guest/tap.sh"

(($#)) || set -- Functions KVC NSAutoreleasePool NSBundle NSException \
	NSFastEnumeration NSHashTable NSInvocation NSKVOSupport NSMapTable \
	NSMethodSignature NSNotification NSObject NSPointerArray NSProxy \
	NSUndoManager coding

# This expects a weak variable to hold libobjc2's box in place of the object.
libobjc2_only='object is stored as weak reference'

base=$("$KOBJC_SOURCE/userspace/foundation/kobjc-foundation" build foundation) || exit 1
base+=/gnustep-base
KOBJC_CACHE=$("$KOBJC_BUILD/libexec/kobjc/kobjc-kernel" cache)
ln -s "$base"/{Headers,Source,config.mak} .
cp -r "$base/Tests" .

# gnustep-tests starts each program with timeout.
install -D -m 755 /dev/stdin guest/timeout <<-END
	#!/bin/sh
	exec '$KOBJC_BUILD/bin/kobjc-run' --guest uml -- /usr/bin/timeout "\$@"
END

# shellcheck disable=SC2016 # For the inner shell.
run_folder() {
	env -i -C Tests HOME="$scratch" KOBJC_CACHE="$KOBJC_CACHE" LANG=C.UTF-8 \
		PATH="$PWD/guest:/usr/bin:/bin" bash -c '. "$0"; gnustep-tests "base/$1"' \
		"$KOBJC_BUILD/lib/kobjc/foundation/share/GNUstep/Makefiles/GNUstep.sh" "$1" \
		>log 2>&1 || true
	expect_in Tests/tests.sum '^Passed test'
	expect failures "$(grep -a ^Failed Tests/tests.sum | grep -av "$libobjc2_only")" ''
}

for folder; do
	eval "test_$folder() { run_folder $folder; }"
done
run_cases
