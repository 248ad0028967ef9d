"""Make a line's spans fit to be written: numbers and words in one style, and exponents that plain text can show."""

from __future__ import annotations

import re
from itertools import groupby

from msgspec.structs import replace

from afpdf.model.powers import needs_caret
from afpdf.organizer.lexicon.punctuation import SOFT_HYPHEN
from afpdf.organizer.types.line import Span

# TeX takes the point, the comma and the signs of a number from its italic fonts, and the digits from an upright one.
_OPENS_NUMBER = re.compile(r"(?:^|(?<=[ <>=]))(?:[−+±-]?\.|[−+±-])$")
# What a font may lack and borrow from another: a ligature, an accented Latin letter, or a sign within a word.
_BORROWED = re.compile(r" ?(?:(ff?[il]|ff)|[À-ÖØ-öø-ɏḀ-ỿ’'_‐‑-])")
_WORD_END, _WORD_START = re.compile(r"[A-Za-z]{2}$"), re.compile(r"[a-z]{2}")


def writable(spans: list[Span]) -> list[Span]:
    """The spans to write for a line of several. The line's own are not changed."""
    spans = spans.copy()
    raised, after, last = False, None, len(spans) - 1
    for at, span in enumerate(spans):
        if span.shift > 0:
            raised = True
        before = spans[at - 1] if after and span.text[0] != " " else None
        after = spans[at + 1] if at < last and spans[at + 1].text[0] != " " and _adjoin(span, spans[at + 1]) else None
        if not (before or after):
            continue
        if host := _host(before, span, after):
            spans[at] = replace(span, font=host.font)
        elif after and after.text[0].isdigit() and (sign := _OPENS_NUMBER.search(span.text)):
            rest = span.text[: sign.start()].rstrip()
            if rest:
                spans[at + 1] = replace(after, text=span.text[len(rest) :] + after.text)
            spans[at] = replace(span, text=rest) if rest else replace(span, font=after.font)
    return _with_carets(spans) if raised else spans


def _adjoin(first: Span, second: Span) -> bool:
    """Whether only a change of font parts two spans that have no space between them."""
    return (
        not (first.formula or second.formula)
        and first.shift == second.shift
        and (first.note, first.link) == (second.note, second.link)
        and (first.underline, first.strikethrough) == (second.underline, second.strikethrough)
    )


def _host(before: Span | None, span: Span, after: Span | None) -> Span | None:
    """The neighbour whose number or word a span is a mere glyph of."""
    if before and after and span.text in (".", ",", ":", "/") and (before.text[-1] + after.text[0]).isdigit():
        return before
    if not (glyph := _BORROWED.fullmatch(span.text)):
        return None
    is_letter = span.text[-1].isalpha()
    inside = before and after and before.font == after.font and (before.text[-1] + after.text[0]).isalpha()
    if before and (inside or (is_letter and _WORD_END.search(before.text[-2:]))):
        host = before
    elif is_letter and after and _WORD_START.match(after.text):
        host = after
    else:
        return None
    # One letter in the bold or italic of the word's own family is set off on purpose.
    return host if glyph[1] or not is_letter or span.font.family != host.font.family else None


def _with_carets(spans: list[Span]) -> list[Span]:
    """An exponent that cannot be spelled in raised characters becomes one span, `^(…)`."""
    result: list[Span] = []
    for raised, found in groupby(spans, lambda span: span.shift > 0 and not span.note):
        group = list(found)
        if raised and result and group[0].text[0] != " " and result[-1].text[-1] not in ",.;:":
            text = "".join([span.text for span in group])
            if needs_caret(text) and not text.endswith(("-", "‐", SOFT_HYPHEN)):  # a line's last hyphen may yet go
                group = [replace(group[0], text=f"^({text})")]
        result += group
    return result
