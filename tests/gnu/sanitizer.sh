#!/bin/sh
# SPDX-License-Identifier: MIT
# ThreadSanitizer, which cannot start in UML, finds no race on libobjc.so.4.
exec "$KOBJC_BUILD/bin/kobjc-run" --gnu "$KOBJC_BUILD/tests/gnu/gcc/hand-overs"
