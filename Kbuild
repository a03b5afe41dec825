# SPDX-License-Identifier: GPL-2.0-only

# $(src) is relative to the source tree in Linux 6.1, and is not in 6.12.
kobjc-dir := $(dir $(lastword $(MAKEFILE_LIST)))

ifneq ($(KBUILD_EXTMOD),)
CONFIG_KOBJC := m
endif

obj-$(CONFIG_KOBJC) += kobjc.o

ccflags-y += -I$(kobjc-dir)include -I$(kobjc-dir)kmod

# On a kernel that has KCOV, the fuzzer follows its way through the module.
KCOV_INSTRUMENT := y

# The layers, lowest first.
kobjc-y := \
	kmod/base/arena.o \
	kmod/base/reader.o \
	kmod/base/runtime.o \
	kmod/base/selector.o

kobjc-y += \
	kmod/class/cache.o \
	kmod/class/category.o \
	kmod/class/class.o \
	kmod/class/fill.o \
	kmod/class/flush.o \
	kmod/class/image.o \
	kmod/class/initialize.o \
	kmod/class/journal.o \
	kmod/class/load.o \
	kmod/class/methods.o \
	kmod/class/notice.o \
	kmod/class/plain.o \
	kmod/class/realize.o \
	kmod/class/remove.o \
	kmod/class/slide.o \
	kmod/class/trace.o \
	kmod/class/tracer.o \
	kmod/class/waiter.o

kobjc-y += \
	kmod/request/change.o \
	kmod/request/clone.o \
	kmod/request/handle.o \
	kmod/request/inspect.o \
	kmod/request/lifecycle.o \
	kmod/request/lookup.o \
	kmod/request/map_images.o \
	kmod/request/pair.o \
	kmod/request/query.o \
	kmod/request/request.o \
	kmod/request/unmap_image.o

kobjc-y += \
	kmod/device/device.o \
	kmod/device/ioctl.o \
	kmod/device/mmap.o \
	kmod/device/reclaim.o \
	kmod/device/trace_file.o

kobjc-$(CONFIG_KOBJC_KUNIT_TEST) += $(patsubst $(kobjc-dir)%.c,%.o, \
	$(sort $(wildcard $(kobjc-dir)tests/kunit/*.c)))
