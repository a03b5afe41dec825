# SPDX-License-Identifier: MIT
"""The rows of the benchmark's table: what each shows, and its targets."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from measure import Samples

PEERS = ["libobjc2", "gcc"]
CLASSES = 1000


class Figure(NamedTuple):
    median: float
    # Half the distance between the quartiles.
    spread: float
    samples: int


class Verdict(NamedTuple):
    target: str
    # Both None where a runtime that the target names was not measured.
    value: float | None
    met: bool | None


@dataclass
class Row:
    title: str
    unit: str
    figures: dict[str, Figure]
    verdicts: list[Verdict] = field(default_factory=list)

    def at_most(self, what: str, values: list[float], limit: float) -> None:
        value = statistics.median(values) if values else None
        met = None if value is None else value <= limit
        self.verdicts.append(Verdict(f"{what} <= {limit:g}", value, met))

    def beats(self, peer: str, samples: dict[str, list[float]]) -> None:
        values = ratios(samples["kobjc"], samples[peer])
        value = statistics.median(values) if values else None
        met = None if value is None else value < 1
        self.verdicts.append(Verdict(f"kobjc/{peer} < 1", value, met))

    def within(self, limit: float, peer: str, of: dict[str, list[float]]) -> None:
        self.at_most(f"kobjc/{peer}", ratios(of["kobjc"], of[peer]), limit)


def ratios(these: list[float], those: list[float]) -> list[float]:
    """Of samples that were taken in the same turn."""
    return [this / that for this, that in zip(these, those)]


def summarize(values: list[float]) -> Figure:
    if len(values) == 1:
        return Figure(values[0], 0, 1)
    low, median, high = statistics.quantiles(values, method="inclusive")
    return Figure(median, (high - low) / 2, len(values))


def row(
    title: str, unit: str, samples: dict[str, list[float]], per: float = 1
) -> Row:
    figures = {
        runtime: summarize([value / per for value in values])
        for runtime, values in samples.items()
        if values
    }
    return Row(title, unit, figures)


def over_vtable(samples: Samples, figure: str) -> dict[str, list[float]]:
    times, vtable = samples[figure], samples[f"{figure}/vtable"]
    return {name: ratios(times[name], vtable[name]) for name in times}


def send_row(
    samples: Samples, title: str, figure: str, limit: float | None = None
) -> Row:
    """A limit marks one of the four patterns that the targets name."""
    times, over = samples[figure], over_vtable(samples, figure)
    result = row(title, "x vtable", over)
    if limit:
        result.at_most("kobjc", over["kobjc"], limit)
        result.at_most("inline", over.get("kobjc-inline", []), 1.15)
        inlined = ratios(times["kobjc-inline"], times["libobjc2"])
        result.at_most("inline/libobjc2", inlined, 0.75)
        result.beats("gcc", times)
    result.beats("libobjc2", times)
    return result


def sends(samples: Samples) -> Iterator[Row]:
    yield row("C vtable call, 1 x 1", "ns", samples["short/one/vtable"])
    yield send_row(samples, "1 class x 1 selector", "short/one", 1.35)
    yield send_row(samples, "1 x 32", "short/each-1", 1.85)
    yield send_row(samples, "8 x 32", "short/each-8", 1.85)
    yield send_row(samples, "1,000 x 32", "short/each", 1.85)
    for title, figure in [
        ("C call via a bare jump, 1 x 1", "floor/jump-one"),
        ("C call via a bare jump, 1 x 32", "floor/jump-each"),
        ("C call after four loads, 1 x 32", "floor/loads"),
    ]:
        yield row(title, "x", over_vtable(samples, figure))


def variety(samples: Samples) -> Iterator[Row]:
    for names in "long", "scattered":
        yield send_row(samples, f"8 x 32, {names} names", f"{names}/each-8")
        yield send_row(samples, f"1,000 x 32, {names} names", f"{names}/each")
    for count in 80, 320:
        yield send_row(samples, f"8 x {count}, in runs", f"runs{count}/each-8")
    yield send_row(samples, "10,000 x 32", "large/each")
    yield send_row(samples, "1,000 x 5 of 500", "wide/each")
    yield send_row(samples, "in a library, 1 x 1", "shared/one")
    yield send_row(samples, "in a library, 1,000 x 32", "shared/each")
    yield send_row(samples, "1,000 x 32, after a nil", "kinds/nil")
    yield send_row(samples, "super, 1 x 32", "kinds/super")
    yield send_row(samples, "class messages, 1 x 32", "kinds/class")
    yield send_row(samples, "two threads, 1,000 x 32", "kinds/threads")


COLLIDING_ROOTS = {
    "scattered": "32 scattered",
    "runs80": "80 in runs",
    "runs320": "320 in runs",
}


def probes(samples: Samples) -> Iterator[Row]:
    for root, title in COLLIDING_ROOTS.items():
        for figure, limit in ("mean", 1.5), ("longest", 8):
            counts = samples[f"probes-{root}/{figure}"]
            result = row(f"{title}, {figure}", "probes", counts)
            result.at_most("kobjc", counts["kobjc"], limit)
            yield result


OBJECT_WORK = {
    "alloc": "alloc, init, release",
    "retain": "retain, release",
    "autorelease": "retain, autorelease, drain",
    "weak": "weak load, release",
    "synchronized": "@synchronized",
}


def objects(samples: Samples) -> Iterator[Row]:
    for job, suffix in ("objects", ""), ("threaded", ", threaded"):
        for workload, title in OBJECT_WORK.items():
            times = samples[f"{job}/{workload}"]
            result = row(title + suffix, "ns", times)
            result.within(1, "libobjc2", times)
            yield result


def entries(samples: Samples) -> Iterator[Row]:
    yield row("launch, until main()", "entries", samples["entries/launch"])
    for figure, title, per, limit in [
        ("image", "dlopen of 1,000 classes", 1, 1),
        ("first-use", "first use, for each class", CLASSES, 1.1),
        ("send", "repeated send", 1, 0),
        ("initialize", "repeated send in +initialize", 1, 0),
        ("subclasses", "the same, to 150 subclasses", 1, 0),
        ("forward", "repeated forwarded send", 1, 0),
        ("responds", "repeated respondsToSelector", 1, 0),
        ("imp", "repeated IMP lookup", 1, 0),
        ("class", "repeated objc_getClass, name", 1, 0),
        ("selector", "repeated sel_registerName", 1, 0),
        ("kind", "repeated superclass, isKindOf", 1, 0),
        ("allocate", "repeated allocation", 1, 0),
        ("absent", "repeated failing Method lookup", 1, 0),
        ("unrelated", "Methods, after a change elsewhere", 1, 0),
        ("root", "set the root's IMP, send to all", 1, 2),
    ]:
        result = row(title, "entries", samples[f"entries/{figure}"], per)
        result.at_most("kobjc", [result.figures["kobjc"].median], limit)
        yield result


def growth(
    result: Row, large: list[float], small: list[float], limit: float
) -> Row:
    result.at_most("over 1,000 classes", ratios(large, small), limit)
    return result


def memory(samples: Samples) -> Iterator[Row]:
    small, wide, large = (
        samples[f"peak-{name}/memory"] for name in ("short", "wide", "large")
    )
    result = row("peak, 1,000 x 32", "MB", small, 1e6)
    result.within(0.5, "gcc", small)
    yield result
    result = row("peak, 1,000 x 5 of 500", "MB", wide, 1e6)
    for peer in PEERS:
        result.beats(peer, wide)
    yield result
    result = row("peak, 10,000 x 32", "MB", large, 1e6)
    yield growth(result, large["kobjc"], small["kobjc"], 12)


def cold(samples: Samples) -> Iterator[Row]:
    small, large = samples["start-short/time"], samples["start-large/time"]
    result = row("launch and use, 1,000", "ms", small, 1e6)
    for peer in PEERS:
        result.within(0.8, peer, small)
    yield result
    result = row("launch and use, 10,000", "ms", large, 1e6)
    yield growth(result, large["kobjc"], small["kobjc"], 12)

    # Half as much again allows for noise; a cost by all classes would be 10.
    for figure, title, limit in [
        ("leaf", "set a leaf's IMP", 1.5),
        ("root", "set the root's IMP", None),
    ]:
        small = samples[f"change-short/{figure}"]
        large = samples[f"change-large/{figure}"]
        yield row(f"{title}, 1,000", "us", small, 1e3)
        result = row(f"{title}, 10,000", "us", large, 1e3)
        if limit:
            growth(result, large["kobjc"], small["kobjc"], limit)
        yield result


def changes(samples: Samples) -> Iterator[Row]:
    times = samples["imps/root-sends"]
    result = row("set the root's IMP, send to 1,000", "us", times, 1e3)
    result.within(1, "gcc", times)
    yield result

    times, leaf = samples["imps/unsent"], samples["imps/leaf"]
    result = row("set a root's IMP that is not cached", "us", times, 1e3)
    result.at_most("over a leaf's", ratios(times["kobjc"], leaf["kobjc"]), 1.5)
    yield result

    for figure, title in ("add", "class_addMethod"), ("find", "find a Method"):
        first, last = (samples[f"additions/{figure}-{n}"] for n in ("first", "last"))
        yield row(f"{title}, at first", "us", first, 1e3)
        result = row(f"{title}, after 16,000", "us", last, 1e3)
        result.at_most("over the first", ratios(last["kobjc"], first["kobjc"]), 2)
        yield result

    busy = samples["waiters/busy"]
    result = row("1,500 threads await +initialize", "% CPU", busy)
    result.at_most("kobjc", busy["kobjc"], 1)
    yield result

    small, large = samples["owner/small"], samples["owner/large"]
    yield row("free an association, of 12,000", "us", small, 1e3)
    result = row("free an association, of 384,000", "us", large, 1e3)
    result.at_most("over 12,000", ratios(large["kobjc"], small["kobjc"]), 3)
    yield result


def libraries(samples: Samples) -> Iterator[Row]:
    for step, title in (1, "dlopen, 1,000th library"), (5, "dlopen, 200th five"):
        times, c = samples[f"dlopen-{step}/objc"], samples[f"dlopen-{step}/c"]
        yield row(title, "ms", times, 1e6)
        over = {name: ratios(times[name], c[name]) for name in times}
        result = row(title, "x C", over)
        result.at_most("kobjc", over["kobjc"], 2)
        yield result


def size(samples: Samples) -> Iterator[Row]:
    yield row("code for each send of a loop", "bytes", samples["size/loop"], 32)
    yield row("the same, with a guess", "bytes", samples["size/guessed"], 32)
    yield row("code of tests/objects/nsobject.m", "bytes", samples["size/file"])


GROUPS = {
    "sends": ("Warm sends (UML)", sends),
    "variety": ("Other warm sends (UML)", variety),
    "probes": ("Buckets tried by a send", probes),
    "objects": ("Objects (UML)", objects),
    "entries": ("Kernel entries", entries),
    "memory": ("Memory (UML)", memory),
    "cold": ("Cold paths (QEMU)", cold),
    "changes": ("Changes and waits (QEMU)", changes),
    "libraries": ("Many libraries (QEMU)", libraries),
    "size": ("Code size", size),
}
