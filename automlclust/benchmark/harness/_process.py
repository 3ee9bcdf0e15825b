"""Run one task in a process of its own, within limits, and measure it."""

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, Any, Literal, NoReturn

import psutil

_GB = 1e9
_RUSAGE_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Outcome:
    """How a process ended. Times and memory include the processes that it started."""

    status: Literal["ok", "crash", "timeout", "memory"]
    error: str
    result: Any
    wall_seconds: float
    cpu_seconds: float
    peak_memory_gb: float


def run_alone(task: Callable[[], Any], time_limit: float, memory_limit_gb: float) -> Outcome:
    """Fork, so that a run costs no imports. The caller must never have used OpenMP threads."""
    with TemporaryFile() as answer, TemporaryFile() as output:
        started = time.perf_counter()
        if (pid := os.fork()) == 0:
            _work(task, answer, output)
        process, peak, killed_seconds = psutil.Process(pid), 0.0, 0.0
        while not (ended := os.wait4(pid, os.WNOHANG))[0]:
            family = [process, *process.children(recursive=True)]
            peak, seconds = max(peak, _memory_gb(family)), time.perf_counter() - started
            if seconds > time_limit or peak > memory_limit_gb:
                killed_seconds = max(killed_seconds, _kill(family))
            # Short runs are timed to a few milliseconds, and long ones are watched cheaply.
            time.sleep(min(0.001 + seconds / 50, 0.1))
        _, wait_status, usage = ended
        seconds, code = time.perf_counter() - started, os.waitstatus_to_exitcode(wait_status)
        peak = max(peak, usage.ru_maxrss * _RUSAGE_BYTES / _GB)
        costs = seconds, max(usage.ru_utime + usage.ru_stime, killed_seconds), peak
        if peak > memory_limit_gb:
            return Outcome("memory", f"used more than {memory_limit_gb:g} GB", None, *costs)
        if seconds > time_limit:
            return Outcome("timeout", f"took more than {time_limit:g} s", None, *costs)
        if code or not os.fstat(answer.fileno()).st_size:
            return Outcome("crash", _last_words(code, output), None, *costs)
        answer.seek(0)
        error, result = pickle.load(answer)
        return Outcome("crash" if error else "ok", error, result, *costs)


def _work(task: Callable[[], Any], answer: IO[bytes], output: IO[bytes]) -> NoReturn:
    try:
        for stream in 1, 2:
            os.dup2(output.fileno(), stream)
        try:
            reply = pickle.dumps(("", task()))
        except Exception as failure:
            reply = pickle.dumps((f"{type(failure).__name__}: {failure}", None))
        answer.write(reply)
        answer.flush()
        os._exit(0)
    finally:
        os._exit(1)  # Whatever happens, the child must not return into its parent's code.


def _memory_gb(family: list[psutil.Process]) -> float:
    total = 0
    for member in family:
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total / _GB


def _kill(family: list[psutil.Process]) -> float:
    """Return their CPU seconds, which a killed parent can no longer collect from its children."""
    seconds = 0.0
    for member in family:
        with suppress(psutil.Error):
            seconds += sum(member.cpu_times()[:4])  # its own, and its finished children's
            member.kill()
    return seconds


def _last_words(code: int, output: IO[bytes]) -> str:
    output.seek(max(os.fstat(output.fileno()).st_size - 300, 0))
    cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    return f"{cause}. {output.read().decode(errors='replace')}".strip()
