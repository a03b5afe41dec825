# SPDX-License-Identifier: MIT
"""Profiles a program in UML with the host's perf.

A guest's process is a process of the host. Its samples in user mode are the
time that it takes anywhere, without UML's dear system calls and page faults.
"""

import subprocess
from collections import Counter
from pathlib import Path

PERIOD_NANOSECONDS = 100_000


def can_sample() -> bool:
    command = ["perf", "stat", "-e", "cpu-clock:u", "true"]
    return not subprocess.run(command, capture_output=True, check=False).returncode


def record_command(data: Path) -> list[str]:
    event = ["-e", "cpu-clock:u", "-c", str(PERIOD_NANOSECONDS)]
    return ["perf", "record", "--quiet", "--no-buildid", *event, "-o", str(data), "--"]


def user_times(data: Path, library: range) -> tuple[int, int]:
    """The time of the process that ran most in the library, and that part of it."""
    command = ["perf", "script", "-i", str(data), "-F", "pid,ip"]
    words = subprocess.check_output(command, text=True).split()
    pids, addresses = words[::2], words[1::2]
    inside = Counter(p for p, at in zip(pids, addresses) if int(at, 16) in library)
    [(pid, count)] = inside.most_common(1)
    return pids.count(pid) * PERIOD_NANOSECONDS, count * PERIOD_NANOSECONDS
