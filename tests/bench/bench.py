# SPDX-License-Identifier: MIT
"""Runs the benchmark in its guests, prints the table, writes JSON and a chart."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from chart import chart
from fork_rows import fork, fork_qemu_jobs, fork_uml_jobs
from gnu_rows import gnu, gnu_profiled_jobs, gnu_qemu_jobs, gnu_uml_jobs
from guess_rows import guess_uml_jobs, guesses
from measure import Job, Samples, no_samples
from program_rows import program_qemu_jobs, program_uml_jobs, programs, speedup_rows
from rows import COLLIDING_ROOTS, GROUPS, OBJECT_WORK, PEERS, Figure, Row, Verdict
from sampling import can_sample, record_command, user_times

JSON_VERSION = 1
GUEST_SECONDS = 900
# The peers need most of this for 10,000 classes.
GUEST_MIB = 3072
# Each launch has other addresses; each turn is one short sample.
LAUNCHES = 5
TURNS = 15

GROUPS["programs"] = ("Whole programs on Foundation (UML)", programs)
GROUPS["fork"] = ("Fork (QEMU)", fork)
GROUPS["guesses"] = ("Inlined sends and methods (UML)", guesses)
GROUPS["gnu"] = ("Programs built for GCC's runtime (UML)", gnu)


def with_foundation(options: argparse.Namespace) -> list[str]:
    return [
        name for name in options.runtimes if (options.directory / name / "programs").exists()
    ]


def uml_jobs(runtimes: list[str]) -> dict[str, list[Job]]:
    def served(name: str, program: str, *workloads: str) -> Job:
        turns = {w: 3 if w == "threads" else TURNS for w in workloads}
        return Job(name, [program, "serve"], runtimes, LAUNCHES, turns)

    plain = [name for name in runtimes if name != "kobjc-inline"]
    with_arc = [name for name in plain if name != "gcc"]
    work = dict.fromkeys(OBJECT_WORK, TURNS)
    floors = dict.fromkeys(["jump-one", "jump-each", "loads"], TURNS)
    return {
        "sends": [
            served("short", "short", "one", "each-1", "each-8", "each"),
            Job("floor", ["short", "serve"], ["kobjc"], LAUNCHES, floors),
        ],
        "variety": [
            served("long", "long", "each-8", "each"),
            served("scattered", "scattered", "each-8", "each"),
            served("runs80", "runs80", "each-8"),
            served("runs320", "runs320", "each-8"),
            served("wide", "wide", "each"),
            served("shared", "shared", "one", "each"),
            served("kinds", "short", "nil", "super", "class", "threads"),
            Job("large", ["large", "serve"], runtimes, 1, {"each": 3 * TURNS}),
        ],
        "guesses": guess_uml_jobs(runtimes, LAUNCHES, TURNS),
        "probes": [
            Job(f"probes-{root}", [root, "probes"], ["kobjc"], 1, {})
            for root in COLLIDING_ROOTS
        ],
        "objects": [
            Job("objects", ["objects"], with_arc, LAUNCHES, work),
            Job("threaded", ["objects", "thread"], with_arc, LAUNCHES, work),
        ],
        "fork": fork_uml_jobs(plain),
        "gnu": gnu_uml_jobs(LAUNCHES, TURNS),
        "entries": [Job("entries", ["entries", "./more.so"], ["kobjc"], 1, {})],
        "memory": [
            Job("peak-short", ["short"], plain, 3, {}),
            Job("peak-wide", ["wide"], plain, 3, {}),
            Job("peak-large", ["large"], ["kobjc"], 3, {}),
        ],
    }


def qemu_jobs(runtimes: list[str]) -> dict[str, list[Job]]:
    plain = [name for name in runtimes if name != "kobjc-inline"]
    return {
        "cold": [
            Job("start-short", ["short"], plain, 45, {}),
            Job("start-large", ["large"], ["kobjc"], 7, {}),
            Job("change-short", ["short", "changes"], plain, 5, {}),
            Job("change-large", ["large", "changes"], ["kobjc"], 5, {}),
        ],
        "fork": fork_qemu_jobs(plain, LAUNCHES, TURNS),
        "gnu": gnu_qemu_jobs(),
        "changes": [
            Job("imps", ["short", "changes"], plain, 5, {}),
            Job("additions", ["short", "additions"], ["kobjc"], 3, {}),
            Job("waiters", ["short", "waiters"], plain, 1, {}),
            Job("owner", ["owner"], ["kobjc"], 3, {}),
        ],
        "libraries": [
            Job(f"dlopen-{step}", ["libraries", step, ".", "../c"], plain, 1, {})
            for step in ("1", "5")
        ],
    }


def run_guest(
    options: argparse.Namespace, guest: str, jobs: list[Job], under: Sequence[str] = ()
) -> Samples:
    result = subprocess.run(
        [*under, options.kobjc_run, f"--guest={guest}", f"--memory={GUEST_MIB}"]
        + [f"--timeout={GUEST_SECONDS}", "--", sys.executable, "-B", "-S"]
        + [str(Path(__file__).with_name("measure.py")), str(options.directory)],
        input=json.dumps(jobs),
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if result.returncode:
        sys.exit(result.returncode)
    samples: Samples = json.loads(result.stdout)
    return samples


def profile(options: argparse.Namespace, samples: Samples) -> None:
    if not can_sample():
        print("bench: perf may not sample here: see perf_event_paranoid", file=sys.stderr)
        return
    print("bench: profiling in uml", file=sys.stderr, flush=True)
    data = options.directory / "perf.data"
    for job in gnu_profiled_jobs():
        [runtime] = job.runtimes
        figures = run_guest(options, "uml", [job], record_command(data))
        [start], [end] = (figures[f"{job.name}/{at}"][runtime] for at in ("start", "end"))
        user, inside = user_times(data, range(int(start), int(end)))
        samples[f"{job.name}/user"][runtime].append(user)
        samples[f"{job.name}/runtime"][runtime].append(inside)


def code_size(file: Path, function: str = ".*") -> float:
    symbols = subprocess.check_output(["nm", "-S", file], text=True)
    sizes = re.findall(rf"^\w+ (\w+) [tT] {function}$", symbols, re.MULTILINE)
    return sum(int(size, 16) for size in sizes)


def measure(options: argparse.Namespace) -> Samples:
    samples = no_samples()
    for guest, plan, program_plan in (
        ("uml", uml_jobs, program_uml_jobs),
        ("qemu", qemu_jobs, program_qemu_jobs),
    ):
        by_group = plan(options.runtimes)
        by_group["programs"] = program_plan(with_foundation(options))
        jobs = [job for name in options.groups for job in by_group.get(name, [])]
        if jobs:
            print(f"bench: measuring in {guest}", file=sys.stderr, flush=True)
            for figure, values in run_guest(options, guest, jobs).items():
                samples[figure].update(values)
    if "gnu" in options.groups:
        profile(options, samples)
    if "size" in options.groups:
        for runtime in set(options.runtimes) - set(PEERS):
            built = options.directory / runtime
            samples["size/loop"][runtime] = [code_size(built / "short", "send_each")]
            samples["size/guessed"][runtime] = [code_size(built / "guesses", "send_own")]
            samples["size/file"][runtime] = [code_size(built / "nsobject.o")]
    return samples


def figure_text(figure: Figure | None) -> str:
    if not figure:
        return "-"
    if figure.samples == 1:
        return f"{round(figure.median, 2):g}"
    digits = 2 if figure.median < 10 else 1 if figure.median < 100 else 0
    return f"{figure.median:.{digits}f} ±{figure.spread:.{digits}f}"


def verdict_text(verdict: Verdict) -> str:
    if verdict.value is None:
        return f"{verdict.target}: not measured"
    outcome = "met" if verdict.met else "MISSED"
    return f"{verdict.target}: {verdict.value:.3g} {outcome}"


def print_table(groups: dict[str, list[Row]], runtimes: list[str]) -> None:
    def line(title: str, unit: str, cells: list[str], rest: str) -> None:
        columns = "".join(f"{cell:>13}" for cell in cells)
        print(f"{title:40}{unit:9}{columns}  {rest}".rstrip())

    line("median ± half the quartiles' distance", "", runtimes, "targets")
    for name, rows in groups.items():
        print(GROUPS[name][0])
        for row in rows:
            cells = [figure_text(row.figures.get(each)) for each in runtimes]
            first, *others = [*map(verdict_text, row.verdicts)] or [""]
            line(f"  {row.title}", row.unit, cells, first)
            for other in others:
                line("", "", [""] * len(runtimes), other)
    met = [v.met for rows in groups.values() for r in rows for v in r.verdicts]
    print(
        f"targets: {met.count(True)} met, {met.count(False)} missed, "
        f"{met.count(None)} not measured"
    )


def results_json(groups: dict[str, list[Row]], samples: Samples) -> str:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    rows = [
        {
            "group": name,
            "title": row.title,
            "unit": row.unit,
            "figures": {k: v._asdict() for k, v in row.figures.items()},
            "verdicts": [verdict._asdict() for verdict in row.verdicts],
        }
        for name, group in groups.items()
        for row in group
    ]
    return json.dumps(
        {"version": JSON_VERSION, "cpu": cpu[0], "rows": rows, "samples": samples},
        indent=1,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--directory", type=Path, required=True)
    parser.add_argument("--kobjc-run", required=True)
    parser.add_argument("--runtimes", nargs="+", required=True)
    parser.add_argument("--groups", nargs="+", required=True, choices=GROUPS)
    options = parser.parse_args()

    samples = measure(options)
    groups = {name: list(GROUPS[name][1](samples)) for name in options.groups}
    print_table(groups, options.runtimes)

    files = {"results.json": results_json(groups, samples)}
    compared = groups.get("sends", []) + groups.get("variety", [])
    sends = [row for row in compared if row.unit == "x vtable"]
    if sends:
        files["sends.svg"] = chart("Time of a warm send, in C vtable calls", sends, 5)
    if speedups := list(speedup_rows(samples)):
        files["programs.svg"] = chart("Whole programs: times as fast as on libobjc2", speedups, 5)
    for name, text in files.items():
        (options.directory / name).write_text(text)
        print(f"wrote {options.directory / name}")


if __name__ == "__main__":
    main()
