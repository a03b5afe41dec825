# SPDX-License-Identifier: MIT
"""The rows for libobjc.so.4: one binary, on ours and on GCC's in turns."""

from collections.abc import Iterator
from pathlib import Path

from measure import STAGE, Job, Samples
from rows import Row, ratios, row

BOTH = ["kobjc", "gcc"]
INPUTS = STAGE / "inputs"
HEADERS = sorted(Path("/usr/include/GNUstep/Foundation").glob("NS[A-F]*.h"))

# For each: the command, and the most of GCC's time that it may take.
PROGRAMS = {
    "lsar -j, zip": (["lsar", "-j", f"{INPUTS}/entries.zip"], 0.85),
    "lsar, tar": (["lsar", f"{INPUTS}/entries.tar"], 1),
    "plparse, 5 MB": (["plparse", f"{INPUTS}/large.plist"], 1),
    "autogsdoc": (
        ["autogsdoc", "-DocumentationDirectory", str(INPUTS)]
        + ["-IgnoreDependencies", "YES", *map(str, HEADERS)],
        1,
    ),
}
TINY = ["plparse", f"{INPUTS}/tiny.plist"]
RUNS = 5


def gnu_uml_jobs(launches: int, turns: int) -> list[Job]:
    sends = dict.fromkeys(["one", "each-8", "each", "class"], turns)
    jobs = [
        Job("gnu", ["gnu-short"], BOTH, launches, sends),
        Job("gnu-tiny", TINY, BOTH, RUNS, {}, ["--quiet"]),
        Job("gnu-entries", TINY, ["kobjc"], 1, {}, ["--locate"]),
    ]
    for title, (command, _) in PROGRAMS.items():
        jobs.append(Job(title, command, BOTH, RUNS, {}, ["--quiet"]))
    return jobs


def gnu_profiled_jobs() -> Iterator[Job]:
    """Each gets a guest to itself."""
    for _ in range(RUNS):
        for title, (command, _limit) in PROGRAMS.items():
            for runtime in BOTH:
                yield Job(title, command, [runtime], 1, {}, ["--locate"])


def gnu_qemu_jobs() -> list[Job]:
    return [Job("gnu-launch", TINY, BOTH, 21, {}, ["--quiet"])]


def against_gcc(
    title: str, unit: str, samples: dict[str, list[float]], limit: float, per: float = 1
) -> Row:
    result = row(title, unit, samples, per)
    result.within(limit, "gcc", samples)
    return result


def gnu(samples: Samples) -> Iterator[Row]:
    for title, workload, limit in [
        ("send, 1 x 1", "one", 0.8),
        ("send, 8 x 32", "each-8", 0.8),
        ("send, 1,000 x 32", "each", 0.8),
        ("class message, 1 x 32", "class", 0.3),
    ]:
        yield against_gcc(title, "ns", samples[f"gnu/{workload}"], limit)

    for title, (_, limit) in PROGRAMS.items():
        whole, user = samples[f"{title}/time"], samples[f"{title}/user"]
        runtime = samples[f"{title}/runtime"]
        shares = {name: ratios(runtime[name], user[name]) for name in BOTH}
        yield against_gcc(title, "ms", whole, limit, 1e6)
        yield against_gcc("  in user mode", "ms", user, limit, 1e6)
        yield against_gcc("  of that, in the runtime", "%", shares, 0.6, 0.01)

    entries = samples["gnu-entries/entries"]
    result = row("launch of plparse", "entries", entries)
    result.at_most("kobjc", entries["kobjc"], 300)
    yield result
    yield against_gcc("  its time (QEMU)", "ms", samples["gnu-launch/time"], 1, 1e6)
    result = row("  its peak memory", "MB", samples["gnu-tiny/memory"], 1e6)
    result.beats("gcc", samples["gnu-tiny/memory"])
    yield result
