# SPDX-License-Identifier: MIT
#
# An ordinary gnustep-make project: a tool, its framework and its bundle.

include $(GNUSTEP_MAKEFILES)/common.make

ADDITIONAL_OBJCFLAGS += -fobjc-arc

FRAMEWORK_NAME = Kit
Kit_OBJC_FILES = kit.m

BUNDLE_NAME = Extra
Extra_OBJC_FILES = extra.m
Extra_PRINCIPAL_CLASS = Extra

TOOL_NAME = tool
tool_OBJC_FILES = tool.m
tool_LIB_DIRS = -LKit.framework -Wl,-rpath,$(CURDIR)/Kit.framework/Versions/Current
tool_TOOL_LIBS = -lKit

include $(GNUSTEP_MAKEFILES)/framework.make
include $(GNUSTEP_MAKEFILES)/bundle.make
include $(GNUSTEP_MAKEFILES)/tool.make
