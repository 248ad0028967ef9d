"""The `afpdf` command."""

import sys

READS_A_FILE = ("export", "extract", "inspect", "organize", "render", "validate")


def main(argv: list[str] | None = None) -> int:
    """Run one command and return its exit code."""
    arguments = sys.argv[1:] if argv is None else argv
    try:
        if arguments and arguments[0] in READS_A_FILE:
            from afpdf.isolation.launch import launcher

            launcher.warm_up()  # its imports overlap with this process's own
        from afpdf.cli.dispatch import dispatch
    except KeyboardInterrupt:
        return 130
    return dispatch(arguments)
