"""Run a parsed command, and turn every way it can end into one event and an exit code."""

from __future__ import annotations

from pkgutil import resolve_name

from afpdf.cli.events import BAD_USAGE, FAILED, INTERRUPTED, NOT_WRITTEN, Events, ReaderGone
from afpdf.cli.parser import parse
from afpdf.model.errors import AfpdfError, InternalError, OutputFailedError, UsageError


def main(arguments: list[str]) -> int:
    events = Events()
    try:
        args = parse(arguments)
        events = Events(args.output, args.output_to)
        return int(resolve_name(f"afpdf.cli.{args.handler}")(args, events))
    except AfpdfError as error:
        return events.error(error.code, str(error), BAD_USAGE if isinstance(error, UsageError) else FAILED)
    except KeyboardInterrupt:
        return events.error("interrupted", "Interrupted. Finished files are kept; no other was touched.", INTERRUPTED)
    except ReaderGone:
        return NOT_WRITTEN
    except OSError as error:
        return events.error(OutputFailedError.code, f"{error}. Check free space and permissions.", NOT_WRITTEN)
    except Exception as error:
        return events.error(InternalError.code, f"afpdf met a fault of its own. {error!r}. Please report it.")
