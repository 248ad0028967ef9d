"""The serial share of a long export: `python benchmarks/serial_share.py PDF...`, on an idle machine.

Each export runs on one core and on all n, in turns, and the quickest of three runs counts. A share is the s for which
Amdahl's law, wall time = work * (s + (1 - s) / n), gives the wall time on n cores.

- For the serial share, the work is that run's CPU time. So it is the part of the work during which the other cores
  are idle. The organizer does not count while they paint, although more cores would not make it any shorter.
- With overhead, the work is the time on one core, which adds the cost of sharing it. This is the Karp-Flatt metric.
"""

import os
import sys
import tempfile
from pathlib import Path

from measure import AFPDF, measure, print_header, print_row

ROUNDS = 3


def main(pdfs):
    cores = len(os.sched_getaffinity(0))
    if cores == 1:
        sys.exit("This needs two cores or more.")
    print_header("File", "Export", "One core, s", f"{cores} cores, s", "Serial share", "With overhead")
    for pdf in pdfs:
        for format_ in ("doclang", "markdown"):
            with tempfile.TemporaryDirectory() as out:
                command = [AFPDF, "export", f"--{format_}", pdf, "-o", out, "--force"]
                rounds = [[measure(command, one_core=one) for one in (True, False)] for _ in range(ROUNDS)]
            alone, shared = map(min, zip(*rounds, strict=True))
            shares = [(cores * shared.wall_s / work_s - 1) / (cores - 1) for work_s in (shared.cpu_s, alone.wall_s)]
            times = f"{alone.wall_s:.2f}", f"{shared.wall_s:.2f}"
            print_row(pdf.stem, format_, *times, *(f"{share:.0%}" for share in shares))


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])) or sys.exit(__doc__))
