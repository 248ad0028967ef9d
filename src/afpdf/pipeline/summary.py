"""What a caller is told about a document, whatever the output."""

from __future__ import annotations

from collections.abc import Iterable

from afpdf.model.article import Article
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Evidence
from afpdf.pipeline.messages import Summary


def summarize(evidence: Evidence, article: Article, own: Iterable[Diagnostic] = ()) -> Summary:
    of_pages = [diagnostic for page in evidence.pages for diagnostic in page.diagnostics]
    diagnostics = merged([*evidence.diagnostics, *of_pages, *article.diagnostics, *own])
    return Summary(evidence.page_count, {page.number: page.status for page in evidence.pages}, diagnostics)


def merged(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """One diagnostic for each distinct message, with all its pages and the sum of its counts."""
    groups: dict[Diagnostic, list[Diagnostic]] = {}
    for diagnostic in diagnostics:
        groups.setdefault(Diagnostic(diagnostic.code, diagnostic.severity, diagnostic.message), []).append(diagnostic)
    return [
        Diagnostic(
            kind.code,
            kind.severity,
            kind.message,
            tuple(sorted({page for diagnostic in group for page in diagnostic.pages})),
            sum(diagnostic.count or 0 for diagnostic in group) or None,
        )
        for kind, group in groups.items()
    ]
