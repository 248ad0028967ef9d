"""Everything the command line prints: AFDATA events, and raw output on request."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from typing import Any, TextIO

import agent_first_data as afdata
import msgspec

COMPLETE, FAILED, BAD_USAGE, PARTIAL, NOT_WRITTEN, INTERRUPTED = 0, 1, 2, 3, 4, 130

# Control codes steer a terminal and lone surrogates cannot be encoded. JSON and YAML both read `\uXXXX`.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class ReaderGone(Exception):
    """The pipe was closed before all was written. AFDATA's emitter would call a `BrokenPipeError` success."""


def write_bytes(stream: TextIO, data: bytes) -> None:
    try:
        stream.buffer.write(data)
        stream.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or the interpreter flushes it again on exit
        if isinstance(error, BrokenPipeError):
            raise ReaderGone from None
        raise


class SafeWriter:
    """Writes UTF-8 whatever the locale, with nothing that a terminal would act on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        write_bytes(self._stream, _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode())


class Events:
    """One command's events. The methods that end it return the exit code."""

    def __init__(self, output: str = "json", output_to: str = "split") -> None:
        self._started = time.monotonic()
        self._format = afdata.cli_parse_output(output)
        self._results = sys.stderr if output_to == "stderr" else sys.stdout
        others = SafeWriter(sys.stdout if output_to == "stdout" else sys.stderr)
        self._emitter = afdata.CliEmitter.finite_with(SafeWriter(self._results), others, self._format)

    def result(self, payload: Any) -> int:
        event = afdata.json_result(msgspec.to_builtins(payload)).trace(self._trace()).build()
        return int(self._emitter.finish(event, COMPLETE))

    def encoded_result(self, payload: bytes) -> int:
        """A result that is printable JSON already. It may be large, so JSON output does not take it apart again."""
        if self._format is not afdata.OutputFormat.JSON:
            return self.result(json.loads(payload))
        event = {"kind": "result", "result": msgspec.Raw(payload.strip()), "trace": self._trace()}
        write_bytes(self._results, msgspec.json.encode(event) + b"\n")
        return COMPLETE

    def error(self, code: str, message: str, exit_code: int = FAILED, **fields: Any) -> int:
        event = afdata.json_error(code, message).fields(msgspec.to_builtins(fields)).trace(self._trace()).build()
        return int(self._emitter.finish(event, exit_code)) or exit_code

    def progress(self, **fields: Any) -> None:
        self._emitter.emit(afdata.json_progress(fields).build())

    def warn(self, message: str, **fields: Any) -> None:
        self._emitter.emit(afdata.json_log({"level": "warn", "message": message, **fields}).build())

    def _trace(self) -> dict[str, int]:
        return {"duration_ms": round((time.monotonic() - self._started) * 1000)}
