# SPDX-License-Identifier: MIT
"""The little that is needed of 64-bit, little-endian ELF."""

import functools
import mmap
import struct
from typing import NamedTuple

MAGIC = b"\x7fELF\x02\x01"
SHT_SYMTAB, SHT_STRTAB, SHT_RELA, SHT_NOBITS = 2, 3, 4, 8
SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR = 1, 2, 4

HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
SECTION = struct.Struct("<IIQQQQIIQQ")
SEGMENT = struct.Struct("<IIQQQQQQ")
SYMBOL = struct.Struct("<IBBHQQ")
RELOCATION = struct.Struct("<QIIq")


class Header(NamedTuple):
    ident: bytes
    type: int
    machine: int
    version: int
    entry: int
    phoff: int
    shoff: int
    flags: int
    ehsize: int
    phentsize: int
    phnum: int
    shentsize: int
    shnum: int
    shstrndx: int


class Section(NamedTuple):
    name: int = 0
    type: int = 0
    flags: int = 0
    address: int = 0
    offset: int = 0
    size: int = 0
    link: int = 0
    info: int = 0
    alignment: int = 0
    entry_size: int = 0


class Image:
    """A file as the loader would relocate it, at the address that it was linked for.

    A file that is not what it seems raises ValueError, LookupError or struct.error.
    """

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.bytes = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        self.header = Header(*HEADER.unpack_from(self.bytes))
        if not self.header.ident.startswith(MAGIC):
            raise ValueError(f"{path} is not 64-bit ELF")
        sections = [
            Section(*SECTION.unpack_from(self.bytes, self.header.shoff + SECTION.size * i))
            for i in range(self.header.shnum)
        ]
        names = sections[self.header.shstrndx].offset
        self.sections = {self.text_at(names + s.name): s for s in sections}
        self.loaded = [s for s in sections if s.flags & SHF_ALLOC and s.type != SHT_NOBITS]

    def text_at(self, offset: int) -> bytes:
        return self.bytes[offset : self.bytes.find(b"\0", offset)]

    def contents(self, section: Section) -> bytes:
        return self.bytes[section.offset : section.offset + section.size]

    def offset_of(self, address: int) -> int:
        for section in self.loaded:
            if 0 <= address - section.address < section.size:
                return section.offset + address - section.address
        raise LookupError(f"nothing is at {address:#x}")

    @functools.cached_property
    def relocations(self) -> dict[int, tuple[int, int]]:
        """The symbol and the addend for each address."""
        return {
            address: (symbol, addend)
            for section in self.loaded
            if section.type == SHT_RELA
            for address, _, symbol, addend in RELOCATION.iter_unpack(self.contents(section))
        }

    def dynamic_symbol(self, index: int) -> tuple[bytes, int]:
        offset = self.sections[b".dynsym"].offset + index * SYMBOL.size
        name, _, _, _, value, _ = SYMBOL.unpack_from(self.bytes, offset)
        return self.text_at(self.sections[b".dynstr"].offset + name), value

    def number(self, address: int, size: int) -> int:
        offset = self.offset_of(address)
        return int.from_bytes(self.bytes[offset : offset + size], "little")

    def pointer(self, address: int) -> int:
        if address not in self.relocations:
            return self.number(address, 8)
        symbol, addend = self.relocations[address]
        return addend + (self.dynamic_symbol(symbol)[1] if symbol else 0)

    def symbol_in(self, address: int) -> bytes:
        """The name of the symbol that the loader stores there, if any."""
        symbol, _ = self.relocations.get(address, (0, 0))
        return self.dynamic_symbol(symbol)[0] if symbol else b""

    def string_in(self, address: int) -> bytes:
        return self.text_at(self.offset_of(self.pointer(address)))
