#!/bin/sh
# SPDX-License-Identifier: MIT
# ThreadSanitizer, which cannot start in UML, finds no race on libobjc.so.4.
# The guest of a cross build has a kobjc-run of its own.
PATH=$KOBJC_BUILD/guest-bin:$KOBJC_BUILD/bin:$PATH
exec kobjc-run --gnu "$KOBJC_BUILD/tests/gnu/gcc/hand-overs"
