# SPDX-License-Identifier: MIT
"""Teaches gdb about programs on libkobjc, and on kobjc's libobjc.so.4."""

from . import commands, core, printers, stepping, symbols, watchpoints

commands.register()
core.register()
printers.register()
stepping.register()
symbols.register()
watchpoints.register()
