"""Time a command as a whole process, and print Markdown tables. Needs Linux, to pin a process to a core."""

import compileall
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import afpdf

AFPDF = Path(sys.executable).with_name("afpdf")
MB = 1e6

compileall.compile_dir(Path(afpdf.__file__).parent, quiet=1)  # as installing does, which an editable install leaves out


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float  # of the process and all its descendants
    peak_bytes: int  # resident memory of the largest of them


def measure(command, *, one_core=False):
    cores = sorted(os.sched_getaffinity(0))
    started = time.perf_counter()
    process = subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, cores[-1:] if one_core else cores),
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}, so its time would mean nothing")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def print_header(*columns):
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
