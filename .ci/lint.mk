# SPDX-License-Identifier: MIT
#
#   make lint [FILES='file-or-directory...'] [LINTERS='name...']
#   make format [FILES=...]

PACKAGES_format += python3 clang-format-19
PACKAGES_lint += $(PACKAGES_test) $(PACKAGES_bench) $(PACKAGES_format) perl \
	clang-tidy-19 shellcheck mypy sparse gcc-aarch64-linux-gnu libc6-dev-arm64-cross

LINT := python3 -B .ci/lint.py --build $(B)

.PHONY: lint format
lint: $(GUEST) $(LIB_OBJECTS) $(GNU_OBJECTS) $(TOOL_OBJECTS) $(if $(FILES),,$(FOUNDATION))
	$(Q)$(LINT) $(addprefix --only=,$(LINTERS)) $(FILES)

format:
	$(Q)$(LINT) --format $(FILES)
