"""The tasks that check an archive or the installation. Each writes JSON."""

from __future__ import annotations

from typing import IO

import msgspec

from afpdf.pipeline.messages import Job, Send, Summary


def write_problems(job: Job, stream: IO[bytes], send: Send) -> Summary:
    from afpdf.render.doclang.validation import validate_archive

    stream.write(msgspec.json.encode(validate_archive(job.input.content)))
    return Summary()


def write_engine_facts(job: Job, stream: IO[bytes], send: Send) -> Summary:
    from afpdf.engine.pdfium.build import describe_build

    stream.write(msgspec.json.encode(describe_build()))
    return Summary()
