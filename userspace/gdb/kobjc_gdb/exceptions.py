# SPDX-License-Identifier: MIT
"""Ending a call into the program at an exception that nothing in that call catches.

The unwinder cannot see past the frame that gdb makes for a call, so the program
would take the exception for an uncaught one, and end.
"""

import contextlib
from collections.abc import Callable, Iterator

import gdb

from . import runtime
from .messages import argument_registers, call


class Thrown(Exception):
    """Its argument is the object, or None for an exception of C++'s."""


class Probe(gdb.Breakpoint):
    """Stops the selected thread at an address, if the action returns True."""

    def __init__(self, address: int, action: Callable[[], bool]) -> None:
        super().__init__(f"*{address}", internal=True)
        self.action, self.silent = action, True
        self.thread = gdb.selected_thread().global_num

    def stop(self) -> bool:
        return self.action()


def leave_call() -> None:
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame is not None and frame.type() != gdb.DUMMY_FRAME:  # type: ignore[attr-defined]
        frame = frame.older()
    if frame is not None:
        frame.select()
        with gdb.with_parameter("confirm", False):
            gdb.execute("return", to_string=True)


class Watch:
    def __init__(self) -> None:
        self.thrown: int | None = None
        self.header = 0
        self.is_uncaught = False
        # With Apple's ABI each image has its own objc_exception_throw().
        self.is_apple = isinstance(runtime.required(), runtime.AppleRuntime)
        self.probes = [
            Probe(int(gdb.parse_and_eval(f"(unsigned long)&{name}")), action)
            for name, action in (
                ("_objc_throw_in" if self.is_apple else "objc_exception_throw", self.on_throw),
                ("_Unwind_RaiseException", self.on_raise),
            )
        ]

    def on_throw(self) -> bool:
        self.thrown, self.header = int(argument_registers()[0]), 0
        return False

    def on_raise(self) -> bool:
        """The unwinder returns only if it has found no handler."""
        header = int(argument_registers()[0])
        # Neither the object that was just thrown, nor that one thrown again.
        if self.header not in (0, header):
            self.thrown = None
        self.header = header
        if caller := gdb.newest_frame().older():
            self.probes.append(Probe(int(caller.pc()), self.on_return))
        return False

    def on_return(self) -> bool:
        self.is_uncaught = True
        return True

    def tell_cxx(self) -> None:
        """Or else std::uncaught_exceptions() would count this one for ever."""
        # gdb might find libkobjc's spare copies by these names.
        begin, end = (call("dlsym", 0, f'"__cxa_{verb}_catch"') for verb in ("begin", "end"))
        if not begin or not (self.is_apple or self.thrown is None):
            return
        if self.thrown:
            call("objc_retain", self.thrown)
        call(begin, self.header)
        call(end)


@contextlib.contextmanager
def caught() -> Iterator[None]:
    """Raises Thrown, with the program's registers and frames as they were."""
    watch, selected = Watch(), gdb.selected_frame()
    try:
        yield
    except gdb.error:
        if not watch.is_uncaught:
            raise
        leave_call()
        watch.tell_cxx()
        selected.select()
        raise Thrown(watch.thrown) from None
    finally:
        for probe in watch.probes:
            probe.delete()
