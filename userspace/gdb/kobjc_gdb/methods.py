# SPDX-License-Identifier: MIT
"""The methods that a file defines, from what the compiler left for the runtime.

This reads the file and not the process, since a breakpoint has to be in place
before the loader has relocated the image and run its constructors.
"""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from .elf import SHF_WRITE, Image

WORD = 8
METHOD_SIZE = 24
# The version and the size with which each source file's module starts.
GNU_MODULE = re.compile(re.escape(struct.pack("<QQ", 8, 32)))
CLASS_SYMBOL = b"OBJC_CLASS_$_"


class Method(NamedTuple):
    # As in -[Class(Category) selector].
    name: bytes
    address: int


class Owner(NamedTuple):
    """A class or a category, with the addresses of its two method lists."""

    name: bytes
    instance_methods: int
    class_methods: int


def listed(image: Image, section_name: bytes) -> Iterator[int]:
    if section := image.sections.get(section_name):
        for entry in range(section.address, section.address + section.size, WORD):
            if address := image.pointer(entry):
                yield address


def apple_owners(image: Image) -> Iterator[Owner]:
    def ro(cls: int) -> int:
        return image.pointer(cls + 32)

    for cls in listed(image, b"objc_classlist"):
        yield Owner(
            image.string_in(ro(cls) + 24),
            image.pointer(ro(cls) + 32),
            image.pointer(ro(image.pointer(cls)) + 32),
        )
    for category in listed(image, b"objc_catlist"):
        target = image.symbol_in(category + 8).removeprefix(CLASS_SYMBOL)
        try:
            target = target or image.string_in(ro(image.pointer(category + 8)) + 24)
        except LookupError:
            # The loader copies the class from a library to here.
            target = image.symbol_in(image.pointer(category + 8)).removeprefix(CLASS_SYMBOL)
        yield Owner(
            b"%s(%s)" % (target, image.string_in(category)),
            image.pointer(category + 16),
            image.pointer(category + 24),
        )


def gnu_module_owners(image: Image, module: int) -> Iterator[Owner]:
    table = image.pointer(module + 24)
    classes, categories = image.number(table + 16, 2), image.number(table + 18, 2)
    entries = [image.pointer(table + 24 + WORD * i) for i in range(classes + categories)]
    for cls in entries[:classes]:
        yield Owner(
            image.string_in(cls + 16),
            image.pointer(cls + 56),
            image.pointer(image.pointer(cls) + 56),
        )
    for category in entries[classes:]:
        yield Owner(
            b"%s(%s)" % (image.string_in(category + 8), image.string_in(category)),
            image.pointer(category + 16),
            image.pointer(category + 24),
        )


def gnu_owners(image: Image) -> Iterator[Owner]:
    """Only its constructor refers to a module, so they are found by their looks."""
    for section in image.loaded:
        if not section.flags & SHF_WRITE:
            continue
        for match in GNU_MODULE.finditer(image.contents(section)):
            try:
                yield from list(gnu_module_owners(image, section.address + match.start()))
            except LookupError:
                continue


def is_gnu(image: Image) -> bool:
    names = image.sections.get(b".dynstr")
    return names is not None and b"__objc_exec_class\0" in image.contents(names)


def methods_of(image: Image) -> Iterator[Method]:
    owners, count_at, first_at = (
        (gnu_owners(image), 8, 16) if is_gnu(image) else (apple_owners(image), 4, 8)
    )
    for owner in owners:
        for sign, methods in (b"-", owner.instance_methods), (b"+", owner.class_methods):
            for index in range(image.number(methods + count_at, 4) if methods else 0):
                entry = methods + first_at + index * METHOD_SIZE
                name = b"%s[%s %s]" % (sign, owner.name, image.string_in(entry))
                yield Method(name, image.pointer(entry + 16))
