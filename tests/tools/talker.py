# SPDX-License-Identifier: MIT
"""Drives talker.m."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import BUILD

APPLE = BUILD / "tests/tools/O2/talker"
GNU = BUILD / "tests/tools/gnu/talker"
# It exists only where the plugin can be built.
INLINE = BUILD / "tests/tools/inline/talker"


def counter(pid: int, name: str) -> int:
    text = "".join(f.read_text() for f in Path(f"/proc/{pid}/fdinfo").iterdir())
    [value] = re.findall(rf"kobjc-{name}:\t(\d+)", text)
    return int(value)


class Talker:
    def __init__(self, path: Path = APPLE, late: bytes = b"Late") -> None:
        self.path = path
        self.process = subprocess.Popen(
            [path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={b"LATE": late},
            bufsize=0,
        )
        self.pid = self.do()

    def __enter__(self) -> "Talker":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.communicate()

    def do(self, *actions: str) -> int:
        """Returns the answer to the last."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write("".join(f"{a}\n" for a in actions).encode())
        return [int(self.process.stdout.readline()) for _ in actions or [""]][-1]

    def entries_for(self, *actions: str, pid: int = 0) -> int:
        """How often they enter the kernel."""
        before = counter(pid or self.pid, "entries")
        self.do(*actions)
        return counter(pid or self.pid, "entries") - before


def talkers(late: bytes = b"Late") -> Iterator[Talker]:
    """One of each build, in turn."""
    for path in APPLE, GNU, *([INLINE] if INLINE.exists() else []):
        print(f"# {path.parent.name}")
        with Talker(path, late) as talker:
            yield talker
