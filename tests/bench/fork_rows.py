# SPDX-License-Identifier: MIT
"""The jobs and rows for fork: its time, and the memory of forked workers."""

from collections.abc import Iterator

from measure import Job, Samples
from rows import Row, ratios, row

# As in forks.m.
WORKERS = 16
CHILDREN = {"send": "send, exit", "exec": "exec", "new": "new class, exit"}


def fork_uml_jobs(runtimes: list[str]) -> list[Job]:
    return [Job("workers", ["forks", "workers"], runtimes, 3, {})]


def fork_qemu_jobs(runtimes: list[str], launches: int, turns: int) -> list[Job]:
    few, many = dict.fromkeys(CHILDREN, turns), dict.fromkeys(CHILDREN, 3 * turns)
    return [
        Job("fork-short", ["forks", "serve"], runtimes, launches, few),
        Job("fork-large", ["forks-large", "serve"], runtimes, 1, many),
    ]


def fork(samples: Samples) -> Iterator[Row]:
    for child, deed in CHILDREN.items():
        for job, classes in ("fork-short", "1,000"), ("fork-large", "10,000"):
            times = samples[f"{job}/{child}"]
            result = row(f"fork, {deed}, {classes}", "ms", times, 1e6)
            if child != "new":
                result.within(1.25, "gcc", times)
            yield result

    # With the parent, and with what any process takes, such as page tables.
    kernel = samples["workers/kernel"]
    result = row(f"{WORKERS} workers, kernel memory", "MB", kernel, 1e6)
    copies = [WORKERS * copy for copy in samples["workers/copy"]["kobjc"]]
    result.at_most(f"over {WORKERS} copies", ratios(kernel["kobjc"], copies), 1 / 3)
    yield result
    yield row(f"{WORKERS} workers, all memory", "MB", samples["workers/all"], 1e6)
