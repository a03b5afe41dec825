# SPDX-License-Identifier: MIT
#
# make litmus [HERD7='command']. By default it takes herd7 from Debian's next release.

HERD7 :=
# In test-all, so that "make test" need not download it.
TESTS_HOST_QEMU += tests/litmus/check.sh

.PHONY: litmus
litmus: $(KOBJC_KERNEL)
	$(Q)KOBJC_BUILD=$(B) KOBJC_SOURCE=$(CURDIR) tests/litmus/check.sh $(HERD7)
