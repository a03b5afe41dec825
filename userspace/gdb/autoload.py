# SPDX-License-Identifier: MIT
"""gdb runs this, as LIBRARY-gdb.py, when a program loads one of kobjc's libraries."""

import os
import sys


def load_kobjc_gdb() -> None:
    # The build fills this in, relative to the file so that a tree can be moved.
    directory = os.path.join(os.path.dirname(__file__), "@PACKAGE_PARENT@")
    path, dont_write_bytecode = sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, os.path.normpath(directory))
    sys.dont_write_bytecode = True
    try:
        __import__("kobjc_gdb")
    finally:
        sys.path[:], sys.dont_write_bytecode = path, dont_write_bytecode


load_kobjc_gdb()
