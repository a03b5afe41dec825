#!/usr/bin/python3 -BS
# SPDX-License-Identifier: MIT
"""kobjc sample, on stripped programs of both ABIs."""

import json
import platform
import re
import signal
import subprocess
import tempfile
from typing import Any

from harness import KOBJC, Skip, by, expect, expect_match, kobjc, kobjc_json, run_cases
from patient import APPLE, GNU, Patient, patients

GRIND, TURN, POLISH = "-[Mill grind]", "-[Mill(Parts) turn:]", "+[Mill(Parts) polish]"
# A fixed rate gives enough samples however slow the machine is.
OFTEN = "--rate", "200"


def attach(pid: int, *options: str) -> subprocess.Popen[str]:
    sampler = subprocess.Popen(
        [str(KOBJC), "sample", *OFTEN, *options, str(pid)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert sampler.stderr
    expect_match(sampler.stderr.readline(), f"sampling process {pid} for")
    return sampler


def expect_the_mill(report: Any) -> None:
    """It turns for 600 ms and polishes for 200."""
    functions = by("name", report["functions"])
    expect(next(name for name in functions if "Mill" in name), TURN)
    turn, polish = functions[TURN]["total_ns"], functions[POLISH]["total_ns"]
    assert 0.6 < turn / (turn + polish) < 0.9 and turn > 4e8, (turn, polish)
    assert functions[GRIND]["total_ns"] >= turn + polish
    expect(sum(call["self_ns"] for call in report["calls"]), report["total_ns"])
    calls = by("name", report["calls"])
    expect(calls[TURN]["depth"], calls[GRIND]["depth"] + 1)


def test_a_command_behind_a_wrapper() -> None:
    for program in APPLE, GNU:
        script = '"$0" grind; exit 3'
        expect_the_mill(kobjc_json("sample", *OFTEN, "--", "sh", "-c", script, program, status=3))


def test_a_new_thread_of_a_running_process() -> None:
    for patient in patients():
        sampler = attach(patient.pid, "--json")
        patient.do("miller", "join")
        patient.do()
        sampler.send_signal(signal.SIGINT)
        expect_the_mill(json.loads(sampler.communicate()[0]))
        expect(sampler.returncode, 0)


def test_a_forked_worker_as_text() -> None:
    text = kobjc("sample", *OFTEN, "--", "env", APPLE, "worker").stdout
    row = r"^ *[\d.]+% +[\d.]+ +[\d.]+  "
    expect_match(text, rf"{row}( +){re.escape(GRIND)}  \(patient-stripped\)\n{row}\1 -\[Mill\(P")
    expect_match(text, rf"BY SELF TIME\n(.*\n)*{row}{re.escape(TURN)}")


def test_folded_stacks_and_the_timeline() -> None:
    with tempfile.NamedTemporaryFile("r") as file:
        words = *OFTEN, "--folded", "--trace", file.name, "--", GNU, "grind"
        lines = kobjc("sample", *words).stdout.splitlines()
        events = json.load(file)["traceEvents"]
    counts = {stack: int(n) for stack, n in (line.rsplit(" ", 1) for line in lines)}
    hottest = max((stack for stack in counts if "Mill" in stack), key=counts.__getitem__)
    expect_match(hottest, rf"__libc_start_main.*;{re.escape(f'{GRIND};{TURN}')}$")

    stack, turned = [], 0.0
    for event in events:
        if event["ph"] == "B":
            stack.append(event)
            continue
        begin = stack.pop()
        expect((event["ph"], event["name"]), ("E", begin["name"]))
        turned += event["ts"] - begin["ts"] if event["name"] == TURN else 0
    expect(stack, [])
    expect([e["ts"] for e in events], sorted(e["ts"] for e in events))
    assert turned > 4e5, turned


def test_sleep_counts_only_if_asked_for() -> None:
    with Patient(APPLE) as patient:
        patient.do("nothing")
        text = kobjc("sample", "--seconds", "0.3", patient.pid).stdout
        expect_match(text, "^Use --idle")
        report = kobjc_json("sample", "--seconds", "0.3", "--idle", patient.pid)
        expect_match(report["functions"][0]["name"], "read")
        assert report["functions"][0]["self_ns"] > 1e8


def test_a_sleep_is_neither_cut_short_nor_prolonged_for_ever() -> None:
    if platform.machine() != "x86_64":
        raise Skip("arm64 cannot restart a call that a stop has interrupted")
    result = kobjc("sample", *OFTEN, "--idle", "--folded", "--", APPLE, "doze")
    expect(result.stderr.split()[1:], ["0"])
    expect_match(result.stdout, r";epoll_wait \d+$")


def test_no_signal_is_lost() -> None:
    result = kobjc("sample", "--rate", "2000", "--folded", "--", APPLE, "signal")
    expect(result.stderr.split()[1:], ["0"])


def test_the_end_of_either_side() -> None:
    with Patient(APPLE) as patient:
        sampler = attach(patient.pid, "--rate", "5000")
        patient.do("miller")
        sampler.kill()
        sampler.communicate()
        patient.do("join")
        expect(patient.do(), 0)

        sampler = attach(patient.pid, "--seconds", "1000")
        patient.do("grind")
    expect_match(sampler.communicate()[0], re.escape(TURN))


def test_a_command_outlives_its_seconds() -> None:
    result = kobjc("sample", "--json", "--seconds", "0.1", "--", APPLE, "grind", "nothing")
    expect(result.stderr.split()[-2:], ["0", "-1"])
    assert POLISH not in result.stdout


run_cases(globals())
