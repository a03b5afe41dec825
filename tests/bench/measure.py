# SPDX-License-Identifier: MIT
"""The benchmark's half in the guest: runs the jobs on stdin, prints samples.

Runtimes take turns sample by sample, so a busy host slows them all alike.
"""

import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

STAGE = Path("/dev/shm/bench")

# By figure, then by runtime.
Samples = dict[str, dict[str, list[float]]]


class Job(NamedTuple):
    """A program to run on each runtime. Its figures are named NAME/FIGURE."""

    name: str
    command: list[str]
    runtimes: list[str]
    launches: int
    # Workloads to ask each launch for, and how often. Without any, the program
    # is run under "launch" and prints its own figures.
    workloads: dict[str, int]
    # For "launch".
    options: Sequence[str] = ()


def no_samples() -> Samples:
    return defaultdict(lambda: defaultdict(list))


def serve(directory: Path, job: Job, samples: Samples) -> None:
    program, *arguments = job.command
    with ExitStack() as stack:
        servers = {
            runtime: stack.enter_context(
                subprocess.Popen(
                    [directory / runtime / program, *arguments],
                    env={"LD_LIBRARY_PATH": str(directory / runtime)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for runtime in job.runtimes
        }
        for turn in range(max(job.workloads.values())):
            for workload in (w for w, n in job.workloads.items() if turn < n):
                for runtime, server in servers.items():
                    assert server.stdin and server.stdout
                    print(workload, file=server.stdin, flush=True)
                    reply = server.stdout.readline()
                    if not reply[:1].isdigit():
                        sys.exit(f"bench: {runtime}/{program} failed: {reply}")
                    time, baseline = map(float, reply.split())
                    figure = f"{job.name}/{workload}"
                    samples[figure][runtime].append(time)
                    if baseline:
                        samples[f"{figure}/vtable"][runtime].append(baseline)


def stage(directory: Path, runtime: str, program: str) -> Path:
    """Copies a program and its libraries into the guest's memory.

    Then none waits for the host's files, or is charged for caching them.
    """
    place = STAGE / runtime
    place.mkdir(parents=True, exist_ok=True)
    source = directory / runtime / program
    if not (place / program).exists():
        loaded = subprocess.check_output(
            [source],
            env={"LD_TRACE_LOADED_OBJECTS": "1", "LD_LIBRARY_PATH": str(source.parent)},
            text=True,
        )
        for path in [str(source), *re.findall(r"=> (/.*) \(", loaded)]:
            shutil.copy(path, place)
    return place


def launch(directory: Path, job: Job, samples: Samples) -> None:
    program, *arguments = job.command
    for runtime in job.runtimes:
        place = stage(directory, runtime, program)
        result = subprocess.run(
            [STAGE / "launch", *job.options, place / program, *arguments],
            env={"LD_LIBRARY_PATH": str(place)},
            cwd=directory / runtime,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if result.returncode:
            sys.exit(f"bench: {runtime}/{program} failed: {result.stdout}")
        for figure, value in map(str.split, result.stdout.splitlines()):
            samples[f"{job.name}/{figure}"][runtime].append(float(value))


def main() -> None:
    directory = Path(sys.argv[1])
    jobs = [Job(*fields) for fields in json.load(sys.stdin)]
    samples = no_samples()
    STAGE.mkdir()
    shutil.copy(directory / "launch", STAGE)
    if any(job.options for job in jobs):
        shutil.copy(directory / "whereabouts.so", STAGE)
        shutil.copytree(directory / "inputs", STAGE / "inputs")
    for turn in range(max(job.launches for job in jobs)):
        for job in jobs:
            if turn < job.launches:
                (serve if job.workloads else launch)(directory, job, samples)
    json.dump(samples, sys.stdout)


if __name__ == "__main__":
    main()
