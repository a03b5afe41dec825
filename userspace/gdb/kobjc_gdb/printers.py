# SPDX-License-Identifier: MIT
"""How objects, classes and selectors print."""

from collections.abc import Iterator

import gdb
import gdb.printing

from . import ivars, runtime

OBJECT_TAGS = ("objc_object", "objc_class", ivars.OBJECT_STAND_IN)
SELECTOR_TAGS = ("objc_selector", ivars.SELECTOR_STAND_IN)


class Text:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


class Instance:
    def __init__(self, abi: runtime.Runtime, address: int, cls: int) -> None:
        self.abi, self.address, self.cls = abi, address, cls

    def to_string(self) -> str:
        return self.abi.class_name(self.cls)

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        return ivars.of(self.abi, self.address)


def tag_of(kind: gdb.Type) -> str | None:
    return kind.tag or kind.name


def is_object_type(kind: gdb.Type) -> bool | None:
    """None for a structure that gdb cannot see into, as it is for a @class."""
    if tag_of(kind) in OBJECT_TAGS:
        return True
    if kind.code != gdb.TYPE_CODE_STRUCT:
        return False
    fields = kind.fields()
    if not fields:
        # An empty structure of C++'s has a size.
        return False if kind.sizeof else None
    own = [field.name for field in fields if not field.is_base_class]
    if own and own[0] in ("isa", "class_pointer"):
        return True
    # gcc describes the superclass as a field without a name.
    if fields[0].is_base_class or not fields[0].name:
        return is_object_type(fields[0].type.strip_typedefs())
    return False


def selector_text(abi: runtime.Runtime, address: int) -> str | None:
    """None for what is plainly no selector, such as a variable not yet set."""
    name = abi.selector_name(address) if address else ""
    return f"@selector({name})" if name and "\\x" not in name else None


def for_pointer(value: gdb.Value, target: gdb.Type) -> Text | None:
    is_selector = tag_of(target) in SELECTOR_TAGS
    is_object = is_object_type(target)
    abi = runtime.current() if is_selector or is_object is not False else None
    if abi is None:
        return None
    address = int(value)
    if is_selector:
        text = selector_text(abi, address)
    elif address:
        text = abi.describe(address)
    else:
        text = "nil" if is_object else None
    return Text(text) if text else None


def for_struct(value: gdb.Value, kind: gdb.Type) -> Text | Instance | None:
    is_object = is_object_type(kind)
    if is_object is False or tag_of(kind) == "objc_class" or value.address is None:
        return None
    abi, address = runtime.current(), int(value.address)
    if abi is None:
        return None
    cls = abi.class_of(address)
    if cls is None:
        return Text(f"<no object at {address:#x}>") if is_object else None
    if abi.is_metaclass(cls) or runtime.is_tagged(address):
        return Text(abi.describe(address) or "")
    return Instance(abi, address, cls)


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, value: gdb.Value) -> Text | Instance | None:
        kind = value.type.strip_typedefs()
        try:
            if kind.code != gdb.TYPE_CODE_PTR:
                return for_struct(value, kind)
            return for_pointer(value, kind.target().strip_typedefs())
        except gdb.error:
            # The value is optimized out or unreadable, and gdb will say which.
            return None


def register() -> None:
    gdb.printing.register_pretty_printer(None, Printers("kobjc"))
