# SPDX-License-Identifier: MIT
"""Has gcore save the arena, which holds the names of the selectors.

gdb leaves out each mapping of a file, as if it could read the file again later.
The kernel's own core dumps have the arena without this.
"""

import os
import re

import gdb

from . import elf, runtime

GRANULE = 0x10000
PT_LOAD, PF_R = 1, 4


def find_extents() -> list[tuple[int, int]]:
    """The start and end of each mapping of the arena."""
    mappings = gdb.execute("info proc mappings", to_string=True) or ""
    found = re.findall(r"^\s*(0x\w+)\s+(0x\w+)\s.* /dev/kobjc *$", mappings, re.M)
    return [(int(start, 16), int(end, 16)) for start, end in found]


def read_extent(start: int, end: int) -> bytes:
    """The part in use, after which nothing can be read."""
    contents = bytearray()
    for address in range(start, end, GRANULE):
        try:
            contents += runtime.read(address, GRANULE)
        except gdb.MemoryError:
            break
    return bytes(contents)


def add_segment(path: str, address: int, contents: bytes) -> None:
    """Appends the contents, and then a longer table of segments."""
    with open(path, "r+b") as file:
        header = elf.Header(*elf.HEADER.unpack(file.read(elf.HEADER.size)))
        file.seek(header.phoff)
        table = file.read(header.phnum * elf.SEGMENT.size)
        end, size = file.seek(0, os.SEEK_END), len(contents)
        at = file.seek(end + -end % runtime.WORD)
        segment = elf.SEGMENT.pack(PT_LOAD, PF_R, at, address, 0, size, size, 1)
        file.write(contents + segment + table)
        file.seek(0)
        file.write(elf.HEADER.pack(*header._replace(phoff=at + size, phnum=header.phnum + 1)))


class Gcore(gdb.Command):
    """Save a core file of the process, with the names of its selectors.
    Usage: gcore [FILENAME]

    This is generate-core-file, which leaves those out."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        path = os.path.expanduser(argument) or f"core.{gdb.selected_inferior().pid}"
        try:
            gdb.execute(f"generate-core-file {path}", from_tty)
            for start, end in find_extents() if runtime.current() else []:
                if contents := read_extent(start, end):
                    add_segment(path, start, contents)
        except (gdb.error, OSError) as error:
            raise gdb.GdbError(str(error)) from None


def register() -> None:
    Gcore("gcore", gdb.COMMAND_FILES, gdb.COMPLETE_FILENAME)
