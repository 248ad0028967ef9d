"""Operations on styled runs that every markup needs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from urllib.parse import quote, urlsplit, urlunsplit

from msgspec.structs import replace

from afpdf.model.article import Footnote, Formula, Located, Run, walk
from afpdf.render.plain import strikes

# Any other scheme, and any relative target, can run a script or open a file on the reader's machine.
_LIVE_SCHEMES = ("http", "https", "mailto")
# Most addresses are like this: a host in lower case, then nothing that needs encoding, and no empty query.
_READY_URI = re.compile(r"https?://[a-z0-9.-]+(?:/[\w.~!$&'()*+,;=/:@?-]*(?<!\?))?", re.ASCII)
_IN_NUMBER = re.compile(r"[A-Za-z0-9.'*-]")
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")


def split_runs(runs: Sequence[Run], offsets: Sequence[int]) -> list[list[Run]]:
    """Cut runs at ascending character offsets, into one piece more than there are offsets."""
    pieces: list[list[Run]] = [[]]
    position = 0
    for run in runs:
        while len(pieces) <= len(offsets) and (cut := max(offsets[len(pieces) - 1] - position, 0)) < len(run.text):
            if cut and run.latex:  # a formula stays whole, in the earlier piece
                break
            if cut:
                pieces[-1].append(replace(run, text=run.text[:cut]))
                run, position = replace(run, text=run.text[cut:]), position + cut
            pieces.append([])
        pieces[-1].append(run)
        position += len(run.text)
    return pieces + [[] for _ in range(len(offsets) + 1 - len(pieces))]


def split_edges(text: str) -> tuple[str, str, str]:
    """Leading white space, the text proper, and trailing white space. Styles must not enclose the edges."""
    core = text.strip()
    if len(core) == len(text):
        return "", text, ""
    return text.partition(core) if core else (text, "", "")


def trimmed(runs: list[Run]) -> list[Run]:
    """Runs that hold some text, without the white space at their two ends."""
    if len(runs) == 1:
        return [replace(runs[0], text=runs[0].text.strip())]
    filled = [index for index, run in enumerate(runs) if run.text.strip()]
    runs = runs[filled[0] : filled[-1] + 1]
    runs[0] = replace(runs[0], text=runs[0].text.lstrip())
    runs[-1] = replace(runs[-1], text=runs[-1].text.rstrip())
    return runs


def is_styled(run: Run) -> bool:
    """Whether a run has any style but `code`."""
    return run.italic or run.bold or run.superscript or run.subscript or run.underline or run.strikethrough


def is_plain(run: Run) -> bool:
    return run.href is None and run.note is None and not (run.code or run.latex) and not is_styled(run)


def escape_tags(text: str) -> str:
    """Text between the tags of XML or HTML."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def with_tag(formula: Formula) -> str:
    """The LaTeX of a display with its number."""
    number = "".join(_IN_NUMBER.findall(formula.number))
    return formula.latex + (number and rf" \tag{{{number}}}")


def tagged(text: str, run: Run, tags: Mapping[str, str]) -> str:
    """`text` inside the element that `tags` names for each style of the run, the first innermost."""
    if run.code or is_styled(run):
        for style, tag in tags.items():
            if getattr(run, style):
                text = f"<{tag}>{text}</{tag}>"
    return text


def called_notes(blocks: Iterable[Located]) -> list[Footnote]:
    """The notes that a run calls, in reading order."""
    parts = list(walk(blocks))
    notes = [part for part in parts if type(part) is Footnote]
    called = {run.note for part in parts for run in getattr(part, "runs", ())} if notes else ()
    return [note for note in notes if note.id in called]


def with_strikes_marked(runs: Sequence[Run]) -> Sequence[Run]:
    """The runs with plain text's marks around struck-out words, for a reader that drops the style."""
    if not (marks := strikes(runs)):
        return runs
    marked, *pieces = split_runs(runs, [offset for offset, _ in marks])
    for (_, mark), piece in zip(marks, pieces, strict=True):
        marked += Run(mark), *piece
    return marked


def without_jumps(runs: Sequence[Run]) -> Sequence[Run]:
    """The runs without links inside the PDF, or the underline that shows one. Runs that are then alike are joined."""
    for run in runs:
        if run.href and run.href[0] == "#":
            break
    else:
        return runs
    joined: list[Run] = []
    for run in runs:
        if run.href and run.href[0] == "#":
            run = replace(run, href=None, underline=False)
        if joined and not run.latex and replace(joined[-1], text=run.text) == run:
            run = replace(run, text=joined.pop().text + run.text)
        joined.append(run)
    return joined


def live_uri(href: str | None) -> str | None:
    """A web or mail address, percent-encoded so that XML and Markdown take it as it is. None for any other target."""
    if not href or href[0] == "#":
        return None
    return href if _READY_URI.fullmatch(href) else _encoded_uri(href)


@lru_cache(maxsize=16)  # the runs of one link follow each other
def _encoded_uri(href: str) -> str | None:
    try:
        parts = urlsplit(href.strip())
        port = "" if parts.port is None else f":{parts.port}"
    except ValueError:
        return None
    if parts.scheme not in _LIVE_SCHEMES or not (parts.path if parts.scheme == "mailto" else parts.hostname):
        return None
    user = parts.netloc.rpartition("@")[0]
    host = parts.hostname or ""
    authority = (user and _encode(user, ":") + "@") + (f"[{host}]" if ":" in host else _encode(host, "")) + port
    return urlunsplit((parts.scheme, authority, *[part and _encode(part, "/:@?") for part in parts[2:]]))


def _encode(part: str, delimiters: str) -> str:
    return quote(_STRAY_PERCENT.sub("%25", part), safe="%!$&'()*+,;=" + delimiters, errors="replace")
