"""The DocLang task: stream the source, the pages and then the article into an archive."""

from __future__ import annotations

from typing import IO

from afpdf.model.diagnostics import Diagnostic
from afpdf.pipeline.archive_images import ArchiveImages
from afpdf.pipeline.image_budget import ImageBudget
from afpdf.pipeline.messages import Job, Send, Summary
from afpdf.pipeline.reader import Reader, reading
from afpdf.render.doclang import limits


def write_archive(job: Job, stream: IO[bytes], send: Send) -> Summary:
    options = job.options.doclang
    with reading(job, send) as reader:
        source_bytes = job.input.size if _has_source(job, reader) else 0
        # A source that was asked for may have put the archive beyond the viewer already.
        fit = options.fit_viewer and source_bytes <= limits.VIEWER_MAX_PART_BYTES
        budget = ImageBudget(reader, limits.VIEWER_MAX_BYTES - source_bytes, fit=fit)
        images = ArchiveImages(reader, budget, budget.plan() if options.page_images else None)

        from afpdf.render.doclang.package import ArchiveWriter  # on a cold start, while the pages are read
        from afpdf.render.doclang.schema import official_schema

        official_schema(options.version)
        with ArchiveWriter(stream) as writer:
            if source_bytes:
                writer.add_source(job.input.content, job.input.name)
            evidence, article, assets = images.add(writer)
            reader.diagnostics += writer.finish(article, assets, options.version, styles=options.styles)
        return reader.summary(evidence, article)


def _has_source(job: Job, reader: Reader) -> bool:
    options = job.options.doclang
    if options.source is not None:
        return options.source
    if len(reader.numbers) < reader.page_count:
        return False
    if options.fit_viewer and job.input.size > limits.VIEWER_MAX_PART_BYTES:
        message = "The source PDF is too large for the viewer and was left out. Set doclang.source=true to keep it."
        reader.diagnostics.append(Diagnostic("source_omitted", "warning", message))
        return False
    return True
