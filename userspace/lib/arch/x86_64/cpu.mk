# SPDX-License-Identifier: MIT

BRANCH_PROTECTION := -fcf-protection=full
