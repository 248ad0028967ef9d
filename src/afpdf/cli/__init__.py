"""The `afpdf` command."""

import gc
import os
import signal
import sys

READS_A_FILE = ("export", "extract", "inspect", "organize", "outline", "render", "validate")
COLLECT_AFTER_OBJECTS = 100_000  # more than the imports make, none of which is garbage


def run() -> None:
    """Be the `afpdf` process, from its start to its exit."""
    code = 130
    try:
        gc.set_threshold(COLLECT_AFTER_OBJECTS)
        from afpdf.isolation.launch import launcher

        if sys.argv[1:] and sys.argv[1] in READS_A_FILE:
            # Load what both processes need once, and then the rest side by side.
            import afpdf.pipeline.remote  # noqa: F401

            launcher.warm_up(by_fork=True)
        for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):  # Windows has no SIGHUP
            if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
                signal.signal(stop, signal.default_int_handler)  # so that temporary files are removed
        from afpdf.cli.dispatch import main

        code = main(sys.argv[1:])
        launcher.stop()
    except KeyboardInterrupt:
        pass
    os._exit(code)  # everything is written and flushed; taking the interpreter apart would add a tenth to a short run
