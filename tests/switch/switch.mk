# SPDX-License-Identifier: MIT
#
# The switch and kobjc doctor. "make test-systemd" tries them on a whole system.

TESTS_UML += tests/switch/switch.sh tests/switch/doctor.sh
PACKAGES_test += bubblewrap gdb gobjc strace unar
