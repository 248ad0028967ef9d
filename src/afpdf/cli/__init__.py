"""The `afpdf` command."""

import os
import signal
import sys

READS_A_FILE = ("export", "extract", "inspect", "organize", "render", "validate")


def run() -> None:
    """Be the `afpdf` process, from its start to its exit."""
    from afpdf.isolation.launch import launcher

    code = 130
    try:
        if sys.argv[1:] and sys.argv[1] in READS_A_FILE:
            launcher.warm_up(by_fork=True)  # first of all, so that its imports overlap with this process's own
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
        from afpdf.cli.dispatch import main

        code = main(sys.argv[1:])
        launcher.stop()
    except KeyboardInterrupt:
        pass
    os._exit(code)  # everything is written and flushed; taking the interpreter apart would add a tenth to a short run
