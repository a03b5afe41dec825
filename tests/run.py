# SPDX-License-Identifier: MIT
"""Runs groups of tests in their guests. tests.mk has the rules."""

import argparse
import math
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, local

import tap
from tap import Case, Verdict

SOURCE = Path(__file__).resolve().parent.parent
# A longer group is divided, so that every CPU has work to the end.
TESTS_PER_BOOT = 40
BOOT_SECONDS = 600
SHOWN_LINES = 200
# A test that runs make must not inherit this run's goals and jobs.
MAKE_VARIABLES = "MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES T EXCEPT V".split()


@dataclass(frozen=True)
class Group:
    name: str
    guest: tuple[str, ...]
    seconds_per_test: int


# The longest first, so that the short ones fill the time left on other CPUs.
GROUPS = {
    group.name: group
    for group in (
        Group("debug", ("--kernel", "debug"), 600),
        Group("host", (), 900),
        Group("uml", ("--guest", "uml"), 120),
        Group("host-qemu", (), 1800),
        Group("qemu", ("--kernel", "6.1"), 300),
        Group("qemu-6.12", ("--kernel", "6.12"), 300),
        Group("qemu-backports", ("--kernel", "backports"), 300),
    )
}


class Runner:
    def __init__(self, build: Path, timeout: int | None, verbose: bool) -> None:
        self.build = build
        self.timeout = timeout
        self.verbose = verbose
        self.totals: Counter[Verdict] = Counter()
        self.failed: list[str] = []
        self.reporting = Lock()
        # For each thread, when its test began.
        self.started = local()

    def name_of(self, test: Path) -> str:
        for top in (self.build, SOURCE):
            if test.is_relative_to(top):
                return str(test.relative_to(top))
        return str(test).lstrip("/")

    def log_of(self, group: Group, name: str) -> Path:
        log = self.build / "test-logs" / group.name / f"{name}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("")
        return log

    def environment(self, group: Group) -> dict[str, str]:
        kept = {k: v for k, v in os.environ.items() if k not in MAKE_VARIABLES}
        return kept | {
            "KOBJC_BUILD": str(self.build),
            "KOBJC_SOURCE": str(SOURCE),
            "KOBJC_TEST_GROUP": group.name,
        }

    def limit(self, group: Group) -> int:
        return self.timeout or group.seconds_per_test

    def guest_command(self, group: Group, tests: int) -> list[str]:
        if not group.guest:
            return []
        seconds = BOOT_SECONDS + tests * self.limit(group)
        kobjc_run = str(self.build / "bin/kobjc-run")
        return [kobjc_run, *group.guest, f"--timeout={seconds}"]

    def report(
        self, group: Group, name: str, cases: list[Case], log: Path | None = None
    ) -> None:
        now = time.monotonic()
        seconds = now - self.started.at
        self.started.at = now
        with self.reporting:
            self.show(f"{group.name}:{name}", cases, log, seconds)

    def show(
        self, name: str, cases: list[Case], log: Path | None, seconds: float
    ) -> None:
        counts = Counter(case.verdict for case in cases)
        self.totals += counts
        if counts[Verdict.FAILED]:
            word = "FAIL"
            self.failed.append(name)
        else:
            word = "pass" if counts[Verdict.PASSED] else "skip"
        size = f"{len(cases)} cases, " if len(cases) > 1 else ""
        print(f"{word}  {name} ({size}{seconds:.1f} s)")

        for case in cases:
            if case.verdict is not Verdict.PASSED:
                print(f"      {case.verdict.value}: {case.description}")
        if log and (self.verbose or counts[Verdict.FAILED]):
            lines = log.read_text(errors="replace").splitlines()
            if len(lines) > SHOWN_LINES and not self.verbose:
                print(f"      the end of {log}:")
                lines = lines[-SHOWN_LINES:]
            for line in lines:
                print(f"      | {line}")
        sys.stdout.flush()

    def run_kunit(self, group: Group) -> None:
        self.started.at = time.monotonic()
        log = self.log_of(group, "tests/kunit")
        with log.open("w") as output:
            status = subprocess.call(
                self.guest_command(group, 1)
                # The guest is silent while insmod runs the suites.
                + [f"--hang-timeout={max(self.limit(group), 2)}"]
                + ["--make=CONFIG_KOBJC_KUNIT_TEST=y"]
                + ["--append=log_buf_len=4M", "dmesg", "--notime"],
                stdin=subprocess.DEVNULL,
                stdout=output,
            )
        cases, _ = tap.parse(log.read_text(errors="replace"))
        if status:
            cases.append(tap.failure(f"kobjc-run: exit status {status}"))
        elif not cases:
            cases.append(tap.failure("the module ran no KUnit case"))
        self.report(group, "tests/kunit", cases, log)

    def run_batch(
        self, group: Group, tests: list[Path], options: list[str]
    ) -> list[Path]:
        """Runs tests in one guest. Returns those left if the guest died."""
        names = [self.name_of(test) for test in tests]
        logs = [self.log_of(group, name) for name in names]
        command = self.guest_command(group, len(tests)) + options
        command += [str(SOURCE / "tests/batch.sh"), str(self.limit(group))]
        for test, log in zip(tests, logs):
            log.unlink()
            command += [str(test), str(log)]

        done = 0
        with subprocess.Popen(
            command,
            cwd=SOURCE,
            env=self.environment(group),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        ) as batch:
            for line in batch.stdout or ():
                output = logs[done].read_text(errors="replace")
                cases = tap.judge(output, int(line))
                self.report(group, names[done], cases, logs[done])
                done += 1

        why = f"the guest failed (status {batch.returncode}; see above)"
        if done == len(tests):
            if batch.returncode:
                self.report(group, "guest", [tap.failure(why)])
            return []
        if not logs[0].exists():
            cases = [tap.failure(f"{name}: not started") for name in names]
            self.report(group, "guest", cases)
            return []
        logs[done].touch()
        self.report(group, names[done], [tap.failure(why)], logs[done])
        return tests[done + 1 :]

    def run_tests(self, group: Group, tests: list[Path], options: list[str]) -> None:
        self.started.at = time.monotonic()
        while tests:
            tests = self.run_batch(group, tests, options)

    def summarize(self) -> int:
        passed, failed, skipped = (self.totals[verdict] for verdict in Verdict)
        if self.failed:
            print("\nFailed:", *self.failed, sep="\n  ")
        if not self.totals:
            print("No test was selected. Only make test-all has every group.")
        tail = f", {skipped} skipped" if skipped else ""
        print(f"{passed} passed, {failed} failed{tail}")
        return 1 if failed or not self.totals else 0


def boots(
    group: Group, tests: list[Path], tracing: list[Path]
) -> Iterator[tuple[list[Path], list[str]]]:
    """Divides a group into the tests and options of each boot."""
    wanted = dict.fromkeys(test.absolute() for test in tests)
    apart = {test.absolute() for test in tracing if group.guest}
    others = [test for test in wanted if test not in apart]
    count = math.ceil(len(others) / TESTS_PER_BOOT)
    for first in range(count):
        yield others[first::count], []
    yield [test for test in wanted if test in apart], ["--one-thread"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--timeout", type=int, help="seconds for each test")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--kunit", nargs="*", default=[], metavar="GROUP")
    parser.add_argument("--tracing", nargs="*", type=Path, default=[])
    for name in GROUPS:
        parser.add_argument(
            f"--{name}", dest=name, nargs="*", type=Path, default=[]
        )
    args = parser.parse_args()

    runner = Runner(args.build.absolute(), args.timeout, args.verbose)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = []
        for name, group in GROUPS.items():
            if name in args.kunit:
                runs.append(pool.submit(runner.run_kunit, group))
            for tests, options in boots(group, getattr(args, name), args.tracing):
                runs.append(pool.submit(runner.run_tests, group, tests, options))
    for run in runs:
        run.result()
    return runner.summarize()


if __name__ == "__main__":
    sys.exit(main())
