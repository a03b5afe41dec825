# SPDX-License-Identifier: MIT
#
# make litmus [HERD7='command']. Debian has no herd7, so test-all leaves it out.

HERD7 := herd7

.PHONY: litmus
litmus:
	$(Q)KOBJC_BUILD=$(B) KOBJC_SOURCE=$(CURDIR) tests/litmus/check.sh $(HERD7)
