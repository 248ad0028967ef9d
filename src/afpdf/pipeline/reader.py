"""One job's way from a PDF to evidence, an article and pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from afpdf.engine.document import PdfDocument
from afpdf.model.article import Article, figures
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.errors import DamagedError, EngineCrashError, InternalError, PageRangeError, ResourceLimit
from afpdf.model.evidence import Evidence, Page
from afpdf.model.picture import ImageSpec, Picture
from afpdf.pipeline.messages import Job, Outcome, Progress, Send, Step, Summary
from afpdf.pipeline.steps import open_document, outcomes
from afpdf.pipeline.summary import summarize

if TYPE_CHECKING:
    from afpdf.organizer.roles.decision import Decision
    from afpdf.organizer.sheets.early import PageTexts


class Reader:
    """`numbers` are the requested pages that exist. `diagnostics` gathers what the job itself has to report."""

    def __init__(self, document: PdfDocument, job: Job, send: Send) -> None:
        self._document = document
        self._job = job
        self._send = send
        self.page_count = document.page_count
        self.image = ImageSpec(job.options.images.dpi, job.options.images.format)
        self.workers = job.options.workers or 1
        self.diagnostics: list[Diagnostic] = []
        self.numbers = self._select()
        self._texts: PageTexts | None = None

    def take(self, steps: Sequence[Step], *, busy: bool = False) -> Iterator[Outcome]:
        return outcomes(self._document, self._job, steps, busy=busy)

    def gather(
        self, results: Iterator[Outcome], on_image: Callable[[int, Picture], object] | None = None
    ) -> list[Page]:
        """The pages from the `results` of reading steps. Each page's image goes to `on_image` and is not kept."""
        import_module("afpdf.organizer.run")  # now, while any helpers read
        from afpdf.organizer.sheets.early import PageTexts

        self._texts = PageTexts(self._job.options.processing)
        pages = []
        for outcome in results:
            if outcome.page:
                pages.append(outcome.page)
                if self.workers > 1:
                    self._texts.read_early(outcome.page)
                if outcome.picture and on_image:
                    on_image(outcome.page.number, outcome.picture)
                if self._job.reports_progress:
                    self._send(Progress(len(pages), len(self.numbers)))
        _require_a_page(pages)
        return pages

    def evidence(self, pages: Sequence[Page]) -> Evidence:
        return self._document.evidence(pages)

    def organize(self, evidence: Evidence, decisions: list[Decision] | None = None) -> Article:
        from afpdf.organizer.run import build_article

        options = self._job.options
        article = build_article(evidence, options.processing, options.limits, decisions, self._texts)
        return article if self._job.section is None else article.excerpt(self._job.section)

    def read(self, decisions: list[Decision] | None = None) -> tuple[Evidence, Article]:
        evidence = self.evidence(self.gather(self.take([Step("read", number) for number in self.numbers])))
        return evidence, self.organize(evidence, decisions)

    def pictures(self, steps: Sequence[Step], *, busy: bool = False) -> Iterator[Picture | None]:
        """The picture of each step, or None, with a diagnostic, where there is none."""
        made = self.take(steps, busy=busy)
        return (self._picture(step, outcome) for step, outcome in zip(steps, made, strict=True))

    def _picture(self, step: Step, outcome: Outcome) -> Picture | None:
        if not outcome.picture:
            message = f"An image could not be made. {outcome.problem}"
            self.diagnostics.append(Diagnostic("image_failed", "warning", message, (step.page,)))
        return outcome.picture

    def summary(self, evidence: Evidence, article: Article) -> Summary:
        return summarize(evidence, article, self.diagnostics)

    def _select(self) -> list[int]:
        count, limits = self.page_count, self._job.options.limits
        ranges = ((1, None),) if self._job.pages is None else self._job.pages
        spans = [range(first, 1 + (max(first, count) if last is None else last)) for first, last in ranges]
        numbers = sorted({number for span in spans for number in range(max(span.start, 1), min(span.stop, count + 1))})
        extent = f"The document has {count} page{'s' * (count != 1)}, counted from 1"
        if not numbers:
            raise PageRangeError(f"{extent}, and none of them was requested. Ask for pages in that range.")
        if len(numbers) > limits.max_pages:
            raise ResourceLimit.exceeded(f"A page count of {len(numbers):,}", "max_pages", limits.max_pages)
        if any(span.start < 1 or span.stop > count + 1 for span in spans):
            self.diagnostics.append(Diagnostic("page_range", "warning", f"{extent}; others were requested too."))
        return numbers


def figure_steps(article: Article, image: ImageSpec) -> dict[int, Step]:
    """The step that gives each figure's picture, by the figure's key in `figures`."""
    return {
        position: Step("render", block.regions[0].page, image, block.regions[0].box)
        if block.image is None
        else Step("picture", block.regions[0].page, image, block.regions[0].box, block.image)
        for position, block in figures(article.blocks).items()
    }


@contextmanager
def reading(job: Job, send: Send) -> Iterator[Reader]:
    with open_document(job) as document:
        yield Reader(document, job, send)


def _require_a_page(pages: list[Page]) -> None:
    if any(page.status != "failed" for page in pages):
        return
    for diagnostic in pages[0].diagnostics:
        if diagnostic.code == EngineCrashError.code:
            raise EngineCrashError(diagnostic.message)
        if diagnostic.code == InternalError.code:
            raise InternalError(diagnostic.message)
    raise DamagedError("None of the requested pages could be read. Get a new copy, or save it again from a PDF reader.")
