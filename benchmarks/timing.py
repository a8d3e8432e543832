"""Time whole commands, as a user would run them."""

import compileall
import importlib.util
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

QUIZGEN = [sys.executable, "-m", "quizgen"]


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float
    megabytes: float  # the peak of the command and its workers together; 0 if it ended before the first look

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU" + (
            f" {self.megabytes:5.0f} MB" if self.megabytes else ""
        )


def compile_bytecode() -> None:
    """An installed package has its bytecode; without it, the timings would be of the compiler."""
    for package in ("quizgen", "quizgen.question_bank", "sympy"):
        spec = importlib.util.find_spec(package)
        for folder in spec.submodule_search_locations:
            compileall.compile_dir(folder, quiet=2)


def _bytes_used(process: psutil.Process) -> int:
    """Where the system can tell, pages that workers share are counted once."""
    memory = process.memory_full_info()
    return getattr(memory, "pss", memory.rss)


def timed(command: list, cwd: Path | None = None) -> Timing:
    peak, finished = [0], threading.Event()

    def watch_memory() -> None:
        # Rarely, since each look takes some milliseconds from the command being timed.
        while not finished.wait(0.7):
            try:
                family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
                peak[0] = max(peak[0], sum(_bytes_used(member) for member in family))
            except psutil.Error:
                continue

    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], cwd=cwd, stdout=subprocess.DEVNULL)
    threading.Thread(target=watch_memory).start()
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    finished.set()
    if status:
        sys.exit(f"Failed: {command}")
    return Timing(
        wall,
        usage.ru_utime + usage.ru_stime,
        peak[0] / 1e6,
    )


def median(timings: list[Timing]) -> Timing:
    return sorted(timings, key=lambda timing: timing.wall)[len(timings) // 2]
