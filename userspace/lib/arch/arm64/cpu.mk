# SPDX-License-Identifier: MIT

BRANCH_PROTECTION := -mbranch-protection=standard
