# SPDX-License-Identifier: MIT
"""Classes, ivars and selectors, from the memory of a process or a core dump.

This runs none of the program's code, and needs no debug information. The offsets
are those of the structures in lib/apple/abi/abi.h and lib/gnu/abi/abi.h.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import gdb

WORD = 8
# No page is smaller, so an aligned read of this size cannot fail half way.
CHUNK = 256
# These end the reading of memory that only looks like a class.
MAX_NAME = 4096
MAX_DEPTH = 1024
MAX_IVARS = 65536
TAG_MASK = 7


def is_tagged(address: int) -> bool:
    """As lib/apple/abi/tagged.h describes."""
    return bool(address >> 63 and address & TAG_MASK)


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address % 2**64, size))


def number(address: int, size: int = WORD) -> int:
    return int.from_bytes(read(address, size), "little")


def string(address: int, limit: int = MAX_NAME) -> bytes:
    text = bytearray()
    while len(text) < limit:
        at = address + len(text)
        chunk, end, _ = read(at, CHUNK - at % CHUNK).partition(b"\0")
        text += chunk
        if end:
            break
    return bytes(text)


def printable(text: bytes, keep: str = "") -> str:
    """Escapes whatever could drive a terminal."""
    return "".join(
        c
        if c.isprintable() or c in keep
        else "".join(f"\\x{b:02x}" for b in c.encode(errors="surrogateescape"))
        for c in text.decode(errors="surrogateescape")
    )


def name_at(address: int) -> str:
    return printable(string(address))


class Ivar(NamedTuple):
    name: str
    encoding: str
    offset: int


class Runtime(ABC):
    """What differs between the ABIs. A bad address raises gdb.MemoryError."""

    def __init__(self, library: gdb.Objfile) -> None:
        self.library = library

    @abstractmethod
    def class_name(self, cls: int) -> str:
        ...

    @abstractmethod
    def is_metaclass(self, cls: int) -> bool:
        ...

    @abstractmethod
    def superclass(self, cls: int) -> int:
        ...

    @abstractmethod
    def instance_size(self, cls: int) -> int:
        ...

    @abstractmethod
    def own_ivars(self, cls: int) -> Iterator[Ivar]:
        ...

    @abstractmethod
    def selector_name(self, sel: int) -> str:
        ...

    def isa(self, address: int) -> int:
        return number(address)

    def class_of(self, address: int) -> int | None:
        """None unless there is an object at the address, which may be any."""
        try:
            cls = self.isa(address)
            meta = number(cls)
            if self.is_metaclass(meta) and self.is_metaclass(number(meta)):
                return cls if self.class_name(cls) else None
        except gdb.MemoryError:
            pass
        return None

    def ancestry(self, cls: int) -> list[int]:
        """From the root down to the class."""
        chain: list[int] = []
        while cls and len(chain) < MAX_DEPTH:
            chain.append(cls)
            cls = self.superclass(cls)
        return chain[::-1]

    def describe(self, address: int) -> str | None:
        cls = self.class_of(address)
        if cls is None:
            return None
        if not self.is_metaclass(cls):
            return f"<{self.class_name(cls)}: {address:#x}>"
        try:
            name = self.class_name(address)
            return f"metaclass of {name}" if self.is_metaclass(address) else name
        except gdb.MemoryError:
            return None


class AppleRuntime(Runtime):
    def isa(self, address: int) -> int:
        if not is_tagged(address):
            return number(address)
        classes = gdb.parse_and_eval("(unsigned long)&_objc_tagged_classes")
        return number(int(classes) + WORD * (address & TAG_MASK))

    def ro(self, cls: int) -> int:
        return number(cls + 32)

    def class_name(self, cls: int) -> str:
        return name_at(number(self.ro(cls) + 24))

    def is_metaclass(self, cls: int) -> bool:
        return bool(number(self.ro(cls), 4) & 1)

    def superclass(self, cls: int) -> int:
        return number(cls + 8)

    def instance_size(self, cls: int) -> int:
        return number(self.ro(cls) + 8, 4)

    def own_ivars(self, cls: int) -> Iterator[Ivar]:
        ivars = number(self.ro(cls) + 48)
        if not ivars:
            return
        entry_size, count = number(ivars, 4), number(ivars + 4, 4)
        for index in range(min(count, MAX_IVARS)):
            entry = ivars + 8 + index * entry_size
            offset, name, encoding = (number(entry + WORD * i) for i in range(3))
            if offset and name:
                yield Ivar(
                    name_at(name), name_at(encoding) if encoding else "", number(offset, 4)
                )

    def selector_name(self, sel: int) -> str:
        return name_at(sel)


class GnuRuntime(Runtime):
    CLASS, META, LINKED = 0x1, 0x2, 0x100

    def info(self, cls: int) -> int:
        return number(cls + 32)

    def class_name(self, cls: int) -> str:
        return name_at(number(cls + 16))

    def is_metaclass(self, cls: int) -> bool:
        return self.info(cls) & (self.CLASS | self.META) == self.META

    def superclass(self, cls: int) -> int:
        return number(cls + 8) if self.info(cls) & self.LINKED else 0

    def instance_size(self, cls: int) -> int:
        return number(cls + 40)

    def own_ivars(self, cls: int) -> Iterator[Ivar]:
        ivars = number(cls + 48)
        for index in range(min(number(ivars, 4), MAX_IVARS) if ivars else 0):
            entry = ivars + 8 + index * 24
            name, encoding = number(entry), number(entry + 8)
            if name and encoding:
                yield Ivar(name_at(name), name_at(encoding), number(entry + 16, 4))

    def selector_name(self, sel: int) -> str:
        return name_at(number(sel))


LIBRARIES: dict[str, type[Runtime]] = {
    "/libkobjc.so.1": AppleRuntime,
    "/kobjc/gnu/libobjc.so.4": GnuRuntime,
    "/kobjc/switch/kobjc/libobjc.so.4.0.0": GnuRuntime,
}


def current() -> Runtime | None:
    for objfile in gdb.objfiles():
        for path, kind in LIBRARIES.items():
            if (objfile.filename or "").endswith(path):
                return kind(objfile)
    return None


def required() -> Runtime:
    runtime = current()
    if runtime is None:
        raise gdb.GdbError("The program has not loaded one of kobjc's libraries.")
    return runtime
