# SPDX-License-Identifier: MIT
#
# Each area of the tree keeps its rules in a fragment of its own. Kbuild reads
# the Kbuild file and never this one.

VERSION := 0.2.0

# CPUs have the kernel's names. HOST_ARCH is the one that make runs on.
HOST_ARCH := $(subst aarch64,arm64,$(shell uname -m))
ARCH := $(HOST_ARCH)
ifeq ($(filter x86_64 arm64,$(ARCH)),)
$(error kobjc does not support ARCH=$(ARCH): choose x86_64 or arm64)
endif
CROSS := $(filter-out $(HOST_ARCH),$(ARCH))
TRIPLET := $(subst arm64,aarch64,$(ARCH))-linux-gnu
CROSS_COMPILE := $(if $(CROSS),$(TRIPLET)-)
CLANG_TARGET := $(if $(CROSS),--target=$(TRIPLET))

B := $(CURDIR)/build/$(CROSS)
override B := $(abspath $(B))

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
HOSTCC ?= gcc
CLANG ?= clang
override CLANG := $(strip $(CLANG) $(CLANG_TARGET))
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror

# V=1 shows the commands.
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-7s %s\n' '$(1)' '$(patsubst $(B)/%,%,$@)')

comma := ,

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

define HELP
Building (ARCH=arm64 cross-builds, for these goals and for run and test)
  all             The library, kobjc-run and the kobjc command (the default).
  foundation      Foundation and libdispatch, for -framework Foundation.
  appkit          Those and AppKit.
  examples        The programs in userspace/examples.
  module          kobjc.ko, for the running kernel or the one in KDIR=.
  htmldocs        The manual.
  deb             Debian packages.
  clean           Remove the build directory, which B= chooses.
Using
  run             Compile SRC= and run it, in a guest if need be.
  install         Install all but the module, under PREFIX= and DESTDIR=.
  install-module  Install the module.
  uninstall       Remove what install put there.
Testing (T='word...' selects tests, KERNEL= a kernel; V=1 shows their output)
  test            The tests that run in User-Mode Linux or on this machine.
  test-all        Those, and the tests on the kernels that QEMU boots.
  kunit           The module's unit tests alone.
  test-debug      Every guest's tests, on the debug kernel.
  test-share      With ARCH=arm64, the few tests that .ci/run has time for.
  litmus          Check the ordering on arm64, with herd7.
  test-inline     Every test program, built with the inlined probe.
  test-uapi-full  The tests of the module's limits, at their full size.
  test-deb        Install and use the Debian packages in a guest.
  test-upgrade    Upgrade the packages of the last release in a guest.
  test-systemd    Switch a Debian guest that has systemd to kobjc, and back.
  test-in-tree    Build the module as a part of the kernel's tree.
  stress          Race sends against changes for DURATION= seconds.
  fuzz            Fuzz the ioctls for DURATION= seconds.
  coverage        Report the module's line coverage.
  bench           Run the benchmarks.
Style (FILES='path...' limits them)
  lint            Run every linter.
  format          Rewrite C and Objective-C with clang-format.
endef

.PHONY: all clean help
all:

help:
	@:$(info $(HELP))

clean:
	rm -rf $(B)

include $(wildcard userspace/lib/lib.mk)
include $(filter-out userspace/lib/lib.mk,$(wildcard userspace/*/*.mk))
include $(wildcard tests/*/*.mk tests/*.mk .ci/*.mk)
