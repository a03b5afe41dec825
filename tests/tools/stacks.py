#!/usr/bin/python3 -BS
# SPDX-License-Identifier: MIT
"""kobjc stacks, on stripped programs of both ABIs; backtraces; finding a process."""

import os
import platform
import signal
import subprocess
from pathlib import Path
from typing import Any

from harness import (
    KOBJC,
    Skip,
    as_nobody,
    await_condition,
    by,
    expect,
    expect_match,
    kobjc,
    kobjc_json,
    run_cases,
)
from patient import APPLE, GNU, Patient, patients


def states(pid: int) -> set[str]:
    files = Path(f"/proc/{pid}/task").glob("*/stat")
    return {file.read_text().rsplit(") ", 1)[1][0] for file in files}


def stacks(pid: int, state: str = "S") -> tuple[dict[int, Any], list[set[int]]]:
    """Waits until every thread is in that state."""
    await_condition(lambda: states(pid) == {state})
    document = kobjc_json("stacks", pid)
    return by("id", document["threads"]), list(map(set, document["deadlocks"]))


def wait_of(thread: Any) -> tuple[str, str | None, int]:
    return thread["wait"]["kind"], thread["wait"]["class"], thread["wait"]["owner"]


def names(thread: Any) -> list[str]:
    return [frame["name"] for frame in thread["frames"]]


def test_two_monitors_taken_in_opposite_orders() -> None:
    for patient in patients():
        alice, bob = patient.do("alice"), patient.do("bob")
        threads, deadlocks = stacks(patient.pid)
        expect(wait_of(threads[alice]), ("synchronized", "Account", bob))
        expect(wait_of(threads[bob]), ("synchronized", "Account", alice))
        assert threads[alice]["wait"]["object"] != threads[bob]["wait"]["object"]
        expect(threads[patient.pid]["wait"], None)
        expect(deadlocks, [{alice, bob}])

        text = kobjc("stacks", patient.pid).stdout
        lock = r"@synchronized \(Account 0x\w+\)"
        expect_match(text, rf"^Thread {alice} .* waits for {lock}, held by thread {bob}$")
        expect_match(text, r"^    -\[Account payTo:\]  \(patient-stripped\)$")
        expect_match(text, r"^    patient-stripped\+0x\w+$")
        expect_match(text, f"deadlock: thread {alice} waits for thread {bob}, which")


def test_a_thread_that_merely_holds_a_monitor_is_no_deadlock() -> None:
    for patient in patients():
        holder, waiter = patient.do("alice"), patient.do("alice")
        threads, deadlocks = stacks(patient.pid)
        if threads[holder]["wait"]:
            holder, waiter = waiter, holder
        expect(wait_of(threads[waiter]), ("synchronized", "Account", holder))
        expect((threads[holder]["wait"], deadlocks), (None, []))
        assert "deadlock" not in kobjc("stacks", patient.pid).stdout


def test_an_initialize_a_mutex_and_a_join_in_a_stopped_process() -> None:
    for patient in patients():
        ledger = patient.do("ledger")
        await_condition(lambda: states(patient.pid) == {"S"})
        locker = patient.do("locker")
        patient.do("join")
        await_condition(lambda: states(patient.pid) == {"S"})
        os.kill(patient.pid, signal.SIGSTOP)

        threads, deadlocks = stacks(patient.pid, "T")
        expect(wait_of(threads[locker]), ("initialize", "Ledger", ledger))
        expect(wait_of(threads[ledger]), ("mutex", None, locker))
        expect(wait_of(threads[patient.pid]), ("join", None, locker))
        assert "+[Ledger initialize]" in names(threads[ledger])
        expect(deadlocks, [{ledger, locker}])
        await_condition(lambda: states(patient.pid) == {"T"})


def test_with_gccs_abi_one_initialize_waits_for_another() -> None:
    with Patient(GNU) as patient:
        ledger = patient.do("ledger")
        await_condition(lambda: states(patient.pid) == {"S"})
        miller = patient.do("miller")
        # It wakes now and then, to ask whether it still has to wait.
        while not (thread := stacks(patient.pid)[0][miller])["wait"]:
            pass
        expect(wait_of(thread), ("initialize", "Ledger", ledger))


def test_owners_in_another_pid_namespace() -> None:
    command = ["unshare", "--pid", "--fork", "--kill-child", str(APPLE)]
    with subprocess.Popen([*command, "alice", "bob", "join"], stdout=subprocess.PIPE) as outer:
        assert outer.stdout
        for _ in range(4):
            outer.stdout.readline()
        pid = kobjc_json("ps")["processes"][0]["pid"]
        threads, deadlocks = stacks(pid)
        outer.kill()
    expect(deadlocks, [set(threads) - {pid}])
    await_condition(lambda: not kobjc_json("ps")["processes"])


def test_the_process_does_not_notice() -> None:
    if platform.machine() != "x86_64":
        raise Skip("arm64 cannot restart a call that a stop has interrupted")
    with Patient(APPLE) as patient:
        patient.do("epoll")
        threads, _ = stacks(patient.pid)
        assert "epoll_wait" in names(threads[patient.pid])
        await_condition(lambda: states(patient.pid) == {"S"})
        expect(patient.do("nothing"), 1)


def test_it_takes_the_right_to_ptrace() -> None:
    with Patient(APPLE) as patient:
        errors = kobjc("stacks", patient.pid, status=1, **as_nobody()).stderr
        expect_match(errors, "only by someone who may ptrace it")


def test_a_fatal_error_of_the_library_has_a_backtrace() -> None:
    for program in APPLE, GNU:
        for action, cause, method in (
            ("throw", "uncaught exception", "overdraw"),
            ("misspell", "unrecognized selector", "misspell"),
        ):
            result = subprocess.run([program, action], capture_output=True, text=True)
            expect(result.returncode, -signal.SIGABRT)
            frame = rf"#\d+ -\[Account {method}\] \({program}\+0x\w+\)$"
            expect_match(result.stderr, rf"{cause}(.*\n)+.* {frame}")


def test_a_name_serves_for_a_pid() -> None:
    with Patient(APPLE) as first:
        # The kernel keeps 15 bytes of it.
        for name in APPLE.name, APPLE.name[:15]:
            expect(kobjc_json("classes", name)["pid"], first.pid)
        with Patient(GNU) as second:
            errors = kobjc("stacks", APPLE.name, status=1).stderr
            expect_match(errors, f"choose one: {first.pid} {second.pid}$")
        expect_match(kobjc("stacks", "kobjc", status=1).stderr, "no process named")


def test_bash_completes_processes_and_classes() -> None:
    def complete(*words: str) -> str:
        script = '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))'
        script += '; _kobjc "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        source = f"{os.environ['KOBJC_SOURCE']}/userspace/tools/kobjc.bash"
        command = ["bash", "-c", script, source, str(KOBJC), *words]
        return subprocess.check_output(command, text=True).strip()

    with Patient(APPLE) as patient:
        expect(complete("heap", "--seconds", "1", ""), f"{patient.pid} {APPLE.name[:15]}")
        expect(complete("class", "--json", str(patient.pid), "Acc"), "Account")


def test_a_process_that_has_closed_its_descriptor_is_listed() -> None:
    for patient in patients():
        expect(patient.do("close"), 0)
        expect(list(by("pid", kobjc_json("ps")["processes"])), [patient.pid])
        expect_match(kobjc("ps").stdout, rf"^ +{patient.pid}( +-){{6}}  patient")


run_cases(globals())
