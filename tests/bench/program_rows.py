# SPDX-License-Identifier: MIT
"""The jobs and rows for whole programs on Foundation."""

import statistics
from collections.abc import Iterator

from measure import Job, Samples
from rows import Row, ratios, row

# As in programs/main.m.
PROFILED = """orders tree sort words numbers strings blocks delegates observing
    notifications keypaths json archive pipeline""".split()
HELD_OUT = ["interpreter", "routes", "cache", "particles"]
SIZES = ["small", "large"]
THREADS: dict[str, list[str]] = {"one thread": [], "two threads": ["thread"]}

PEER = "libobjc2"
RATIO = f"x {PEER}"
LAUNCHES = 2
TURNS = 3


def program_uml_jobs(runtimes: list[str]) -> list[Job]:
    turns = dict.fromkeys(SIZES, TURNS)
    jobs = []
    for name in PROFILED + HELD_OUT:
        for threads, words in THREADS.items():
            command = ["programs", "serve", name, *words]
            jobs.append(Job(f"{name}, {threads}", command, runtimes, LAUNCHES, turns))
        jobs.append(Job(f"peak-{name}", ["programs", "once", name], runtimes, 1, {}))
    return jobs


def program_qemu_jobs(runtimes: list[str]) -> list[Job]:
    turns = dict.fromkeys(SIZES, TURNS)
    return [Job("sharing", ["programs", "serve", "sharing"], runtimes, 1, turns)]


def over_peer(samples: Samples, figures: list[str]) -> dict[str, list[float]]:
    """For each runtime, the geometric mean of its median ratio in each figure."""
    first = samples[figures[0]]
    return {
        runtime: [
            statistics.geometric_mean(
                statistics.median(ratios(samples[each][runtime], samples[each][PEER]))
                for each in figures
            )
        ]
        for runtime in list(first)
        if first[runtime] and first[PEER]
    }


def timed(names: list[str], threads: str) -> list[str]:
    return [f"{name}, {threads}/{size}" for name in names for size in SIZES]


def ratio_row(samples: Samples, title: str, figures: list[str], limit: float) -> Row:
    values = over_peer(samples, figures)
    result = row(title, RATIO, values)
    result.at_most("kobjc", values.get("kobjc", []), limit)
    return result


def speedup_rows(samples: Samples) -> Iterator[Row]:
    """For the chart. There are none unless the peer was measured."""
    names = PROFILED + HELD_OUT
    for title, some in [*((name, [name]) for name in names), ("geometric mean", names)]:
        values = over_peer(samples, [f for threads in THREADS for f in timed(some, threads)])
        if values:
            yield row(title, "x", {"kobjc": [1 / values["kobjc"][0]]})


def programs(samples: Samples) -> Iterator[Row]:
    names = PROFILED + HELD_OUT
    for name in names:
        for size in SIZES:
            yield row(f"{name}, {size}", "ms", samples[f"{name}, one thread/{size}"], 1e6)
    for threads in THREADS:
        for name in names:
            yield ratio_row(samples, f"{name}, {threads}", timed([name], threads), 0.6)
        for title, some in ("profiled", PROFILED), ("held out", HELD_OUT), ("all", names):
            figures = timed(some, threads)
            result = ratio_row(samples, f"mean of {title}, {threads}", figures, 0.33)
            inlined = over_peer(samples, figures).get("kobjc-inline", [])
            result.at_most("inline", inlined, 0.25)
            yield result

    sharing = [f"sharing/{size}" for size in SIZES]
    yield ratio_row(samples, "two CPUs share objects (QEMU)", sharing, 1)
    for name in names:
        yield row(f"peak memory, {name}", "MB", samples[f"peak-{name}/memory"], 1e6)
    peaks = [f"peak-{name}/memory" for name in names]
    yield ratio_row(samples, "peak memory, mean", peaks, 1)
