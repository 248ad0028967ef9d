"""The serial share of a long export: `python benchmarks/serial_share.py PDF...`, on an idle machine.

Each export runs on one core and on all n, in turns, and the best of three wall times is taken for each. The share is
the Karp-Flatt metric: the s for which Amdahl's law, T(n) = T(1) * (s + (1 - s) / n), gives the measured times. So it
counts start-up and the cost of sharing work as serial, but not the organizer while the other cores paint.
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
    print_header("File", "Export", "One core, s", f"{cores} cores, s", "Serial share")
    for pdf in pdfs:
        for format_ in ("doclang", "markdown"):
            with tempfile.TemporaryDirectory() as out:
                command = [AFPDF, "export", f"--{format_}", pdf, "-o", out, "--force"]
                rounds = [[measure(command, one_core=one).wall_s for one in (True, False)] for _ in range(ROUNDS)]
            alone, shared = map(min, zip(*rounds, strict=True))
            share = (cores * shared / alone - 1) / (cores - 1)
            print_row(pdf.stem, format_, f"{alone:.2f}", f"{shared:.2f}", f"{share:.0%}")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])) or sys.exit(__doc__))
