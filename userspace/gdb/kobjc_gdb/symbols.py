# SPDX-License-Identifier: MIT
"""Gives gdb a symbol for each method that has none, or has one that it misreads.

Breakpoints and backtraces then know -[Class selector] in a stripped program too.
The symbols go into a temporary file, which gdb takes for separate debug information.
"""

import bisect
import functools
import os
import struct
import tempfile

import gdb

from . import elf, runtime
from .methods import Method, is_gnu, methods_of

GLOBAL_FUNCTION = 0x12
# The one form of .eh_frame_hdr that linkers write: its table is of 32-bit offsets.
UNWIND_INDEX = b"\x01\x1b\x03\x3b"


def missing_methods(image: elf.Image) -> list[Method]:
    if b".symtab" not in image.sections:
        return list(methods_of(image))
    # GCC's ABI writes each colon as an underscore, and gdb turns all of those back.
    return [m for m in methods_of(image) if b"_" in m.name] if is_gnu(image) else []


def function_starts(image: elf.Image) -> list[int]:
    index = image.sections.get(b".eh_frame_hdr")
    if index is None or not image.contents(index).startswith(UNWIND_INDEX):
        return []
    entries = struct.iter_unpack("<ii", image.contents(index)[12:])
    return [index.address + offset for offset, _ in entries]


def symbol_file(image: elf.Image, methods: list[Method]) -> bytes:
    strings = bytearray(1)

    def add_string(text: bytes) -> int:
        strings.extend(text + b"\0")
        return len(strings) - len(text) - 1

    # gdb relocates the file by the names of its sections, and wants them all.
    sections = [elf.Section()] + [
        elf.Section(add_string(name), elf.SHT_NOBITS, s.flags, s.address, 0, s.size)
        for name, s in image.sections.items()
        if s.flags & elf.SHF_ALLOC
    ]
    # Without a size, a method would lend its name to the C functions after it.
    ends = sorted(
        {*function_starts(image), *(m.address for m in methods)}
        | {s.address + s.size for s in sections}
    )
    code = [(i, s) for i, s in enumerate(sections) if s.flags & elf.SHF_EXECINSTR]
    table = bytearray(elf.SYMBOL.size)
    for name, address in methods:
        for index, section in code:
            if 0 <= address - section.address < section.size:
                size = ends[bisect.bisect(ends, address)] - address
                at = add_string(runtime.printable(name).encode())
                table += elf.SYMBOL.pack(at, GLOBAL_FUNCTION, 0, index, address, size)

    count = len(sections) + 2
    table_at = elf.HEADER.size + count * elf.SECTION.size
    sections += [
        elf.Section(
            name=add_string(b".symtab"),
            type=elf.SHT_SYMTAB,
            offset=table_at,
            size=len(table),
            link=count - 1,
            info=1,
            entry_size=elf.SYMBOL.size,
        ),
        elf.Section(
            name=add_string(b".strtab"),
            type=elf.SHT_STRTAB,
            offset=table_at + len(table),
            size=len(strings),
        ),
    ]
    header = image.header._replace(
        phoff=0, phnum=0, shoff=elf.HEADER.size, shnum=count, shstrndx=count - 1
    )
    headers = [elf.HEADER.pack(*header), *(elf.SECTION.pack(*s) for s in sections)]
    return b"".join([*headers, table, strings])


@functools.cache
def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="kobjc-gdb.")


@functools.cache
def write_symbols(path: str, modified: int) -> str | None:
    """Each run of the program loads its libraries again, mostly unchanged."""
    image = elf.Image(path)
    methods = missing_methods(image)
    if not methods:
        return None
    contents = symbol_file(image, methods)
    with tempfile.NamedTemporaryFile(
        dir=scratch().name, prefix=f"{os.path.basename(path)}.", delete=False
    ) as file:
        file.write(contents)
    return file.name


def add_symbols(objfile: gdb.Objfile) -> None:
    path = objfile.filename or ""
    if objfile.owner is not None or not os.path.isfile(path):
        return
    try:
        symbols = write_symbols(path, os.stat(path).st_mtime_ns)
    except (OSError, ValueError, LookupError, struct.error) as error:
        gdb.write(f"kobjc: cannot name the methods of {path}: {error}\n", gdb.STDERR)
        return
    known = [other.filename for other in gdb.objfiles() if other.owner == objfile]
    if symbols and symbols not in known:
        objfile.add_separate_debug_file(symbols)


def register() -> None:
    gdb.events.new_objfile.connect(lambda event: add_symbols(event.new_objfile))
    for objfile in gdb.objfiles():
        add_symbols(objfile)
