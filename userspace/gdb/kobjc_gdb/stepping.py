# SPDX-License-Identifier: MIT
"""Makes step enter the method that a message runs.

With GCC's ABI the caller itself calls the method, so it is enough that gdb skips
the library. With Apple's, a send jumps to it, and gdb would step over the whole.
So while a step lasts, a silent breakpoint waits in each form of send. From there
the thread goes an instruction at a time, over any calls, until it has left the
runtime. That needs no knowledge of the CPU or of the caches, and works for a
miss, for nil and for a message that is forwarded.
"""

import re
from typing import Any

import gdb

from . import runtime

SENDS = (
    *("objc_msgSend", "objc_msgSendSuper", "objc_msgSendSuper2"),
    *("objc_msgSend_stret", "objc_msgSendSuper_stret", "objc_msgSendSuper2_stret"),
    *("objc_msgSend_fpret", "objc_msgSend_fp2ret"),
    # clang calls these in place of the messages that they are named for.
    *("objc_alloc", "objc_allocWithZone", "objc_alloc_init", "objc_opt_new"),
    *("objc_retain", "objc_release", "objc_autorelease"),
)
LIBRARY_SOURCES = tuple("userspace/lib/*" + "/*" * depth for depth in range(1, 5))
# The way to a method is shorter. The library is then at some longer work.
MAX_INSTRUCTIONS = 300
# A step that returns from a function goes on in its caller, and so on.
MAX_RETURNS = 8

# typeshed describes gdb 12, and not all of that.
STOP_EVENT: Any = gdb.StopEvent  # type: ignore[attr-defined]
BREAKPOINT_EVENT: Any = gdb.BreakpointEvent  # type: ignore[attr-defined]


def pc_of(frame: gdb.Frame) -> int:
    return int(frame.pc())


def output_of(command: str) -> str:
    return gdb.execute(command, to_string=True) or ""


class Interrupted(Exception):
    """The program has stopped for a reason of its own, or has exited."""

    def __init__(self, stop: Any) -> None:
        self.stop = stop

    def show(self) -> None:
        if isinstance(self.stop, BREAKPOINT_EVENT):
            gdb.write("\n")
            # A temporary one is gone by now.
            for breakpoint in filter(gdb.Breakpoint.is_valid, self.stop.breakpoints):
                gdb.write(f"Breakpoint {breakpoint.number}, ")
        if self.stop is not None:
            show_stop(is_new_frame=True)


def without_inlining(frame: gdb.Frame | None) -> gdb.Frame | None:
    while frame is not None and frame.type() in (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME):
        frame = frame.older()
    return frame


def caller(frame: gdb.Frame | None) -> gdb.Frame | None:
    frame = without_inlining(frame)
    return None if frame is None else without_inlining(frame.older())


def is_in_runtime(frame: gdb.Frame) -> bool:
    library, name = gdb.solib_name(pc_of(frame)), frame.name()
    if library is not None and library.endswith("/libkobjc.so.1"):
        return True
    if name is None:
        # It may be the stub of a block that serves as a method.
        return library is None
    return name in SENDS or name.endswith("@plt")


def after_prologue(frame: gdb.Frame) -> int:
    """Where a breakpoint on the frame's function would be."""
    # The outermost function, which the others are inlined in.
    block = frame.block()
    while block.superblock is not None and not block.superblock.is_static:
        block = block.superblock
    if block.function is None:
        return pc_of(frame)
    probe: Any = gdb.Breakpoint(function=block.function.name, internal=True)
    addresses: list[int] = [location.address for location in probe.locations]
    probe.delete()
    return min((a for a in addresses if pc_of(frame) <= a < block.end), default=pc_of(frame))


class Stepper:
    def __init__(self) -> None:
        self.breakpoints: list[gdb.Breakpoint] = []
        self.library: gdb.Objfile | None = None
        # The frame in which the step began, and those that it may return to.
        self.frames: list[gdb.Frame] = []
        self.line: tuple[str | None, int] = (None, 0)
        self.last_stop: Any = None
        self.is_armed = False

    def prepare(self, library: gdb.Objfile) -> None:
        for old in self.breakpoints:
            old.delete()
        self.library, self.breakpoints = library, []
        for name in SENDS:
            try:
                gdb.decode_line(name)
            except gdb.error:
                # Not every CPU has every form.
                continue
            breakpoint = gdb.Breakpoint(function=name, internal=True)
            breakpoint.silent = True
            breakpoint.commands = "kobjc-step follow"
            self.breakpoints.append(breakpoint)

    def arm(self) -> None:
        abi, thread = runtime.current(), gdb.selected_thread()
        if not isinstance(abi, runtime.AppleRuntime) or not thread or not thread.is_stopped():
            return
        frame = without_inlining(gdb.newest_frame())
        if frame is None or is_in_runtime(frame):
            return
        self.line, self.frames = line_of(gdb.newest_frame()), []
        while frame is not None and len(self.frames) < MAX_RETURNS:
            self.frames.append(frame)
            frame = caller(frame)
        if self.library != abi.library:
            self.prepare(abi.library)
        for breakpoint in self.breakpoints:
            breakpoint.thread = thread.global_num
            breakpoint.enabled = True
        self.is_armed = True

    def disarm(self) -> None:
        if self.is_armed:
            for breakpoint in self.breakpoints:
                breakpoint.enabled = False
        self.is_armed = False

    def note_stop(self, event: object) -> None:
        self.last_stop = event
        self.disarm()

    def is_at_send(self) -> bool:
        """Whether the last stop was at those breakpoints, and at no other."""
        stop = self.last_stop
        return isinstance(stop, BREAKPOINT_EVENT) and all(
            breakpoint in self.breakpoints for breakpoint in stop.breakpoints
        )

    def move(self, command: str) -> None:
        self.last_stop = None
        with gdb.with_parameter("suppress-cli-notifications", True):
            gdb.execute(command)
        if type(self.last_stop) is not STOP_EVENT:
            raise Interrupted(self.last_stop)

    def home(self) -> gdb.Frame | None:
        """The newest frame that was there when the step began."""
        frame = without_inlining(gdb.newest_frame())
        while frame is not None and frame not in self.frames:
            frame = caller(frame)
        return frame

    def enter_method(self) -> bool:
        """From a send. Fails if it leads to no method that has a source."""
        for _ in range(MAX_INSTRUCTIONS):
            frame = gdb.newest_frame()
            if not is_in_runtime(frame):
                break
            self.move("nexti")
        frame = gdb.newest_frame()
        if is_in_runtime(frame) or without_inlining(frame) in self.frames:
            return False
        if not frame.find_sal().line:
            return False
        start = after_prologue(frame)
        if start != pc_of(frame):
            self.move(f"advance *{start}")
        return True

    def return_home(self) -> None:
        home = self.home()
        if home is not None and home != without_inlining(gdb.newest_frame()):
            home.select()
            self.move(f"until *{pc_of(home)}")

    def follow(self) -> None:
        while self.is_at_send():
            # Code without a source, which the step is passing over, sends too.
            if caller(gdb.newest_frame()) in self.frames and self.enter_method():
                return show_stop(is_new_frame=True)
            self.return_home()
            frame = gdb.newest_frame()
            is_new_frame = without_inlining(frame) != self.frames[0]
            if frame.find_sal().pc == pc_of(frame) and line_of(frame) != self.line:
                return show_stop(is_new_frame)
            gdb.execute("step")


def line_of(frame: gdb.Frame) -> tuple[str | None, int]:
    place = frame.find_sal()
    return place.symtab.filename if place.symtab else None, place.line


def show_stop(is_new_frame: bool) -> None:
    """As step would."""
    lines = output_of("frame").splitlines(keepends=True)
    lines[0] = re.sub(r"^#0 +", "", lines[0])
    gdb.write("".join(lines if is_new_frame else lines[-1:]))
    gdb.execute("display")


class StepCommand(gdb.Command):
    """Used by step, to enter Objective-C methods.
    Usage: kobjc-step arm|follow

    hook-step runs "kobjc-step arm". If you define that hook, do the same in it."""

    def __init__(self, stepper: Stepper) -> None:
        super().__init__("kobjc-step", gdb.COMMAND_OBSCURE)
        self.stepper = stepper

    def invoke(self, argument: str, from_tty: bool) -> None:
        actions = {"arm": self.stepper.arm, "follow": self.stepper.follow}
        if argument not in actions:
            raise gdb.GdbError("Usage: kobjc-step arm|follow")
        try:
            actions[argument]()
        except Interrupted as interruption:
            interruption.show()
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None


def serves_a_front_end() -> bool:
    """One would be told of every stop on the way. gdb's API does not say."""
    with open("/proc/self/cmdline", "rb") as file:
        return bool(re.search(rb"\0--?(i|int\w*|ui)[=\0]mi", file.read()))


def register() -> None:
    stepper = Stepper()
    StepCommand(stepper)
    gdb.events.stop.connect(stepper.note_stop)
    gdb.events.exited.connect(lambda event: stepper.disarm())
    for pattern in LIBRARY_SOURCES:
        output_of(f"skip -gfile {pattern}")
    if not serves_a_front_end() and "hook-step\n" not in output_of("complete hook-step"):
        gdb.execute("define hook-step\nkobjc-step arm\nend")
