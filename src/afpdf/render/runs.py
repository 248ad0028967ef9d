"""Operations on styled runs that every markup needs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import quote, urlsplit, urlunsplit

from msgspec.structs import replace

from afpdf.model.article import Run

# Any other scheme, and any relative target, can run a script or open a file on the reader's machine.
_LIVE_SCHEMES = ("http", "https", "mailto")
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")


def split_runs(runs: Sequence[Run], offsets: Sequence[int]) -> list[list[Run]]:
    """Cut runs at ascending character offsets, into one piece more than there are offsets."""
    pieces: list[list[Run]] = [[]]
    position = 0
    for run in runs:
        while len(pieces) <= len(offsets) and (cut := max(offsets[len(pieces) - 1] - position, 0)) < len(run.text):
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
    start = text.index(core) if core else len(text)
    return text[:start], core, text[start + len(core) :]


def trimmed(runs: list[Run]) -> list[Run]:
    """Runs that hold some text, without the white space at their two ends."""
    inked = [index for index, run in enumerate(runs) if run.text.strip()]
    runs = runs[inked[0] : inked[-1] + 1]
    runs[0] = replace(runs[0], text=runs[0].text.lstrip())
    runs[-1] = replace(runs[-1], text=runs[-1].text.rstrip())
    return runs


def is_plain(run: Run) -> bool:
    return run == Run(run.text)


def live_uri(href: str | None) -> str | None:
    """A web or mail address, percent-encoded so that XML and Markdown take it as it is. None for any other target."""
    if not href:
        return None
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
    return urlunsplit((parts.scheme, authority, *(_encode(part, "/:@?") for part in parts[2:])))


def _encode(part: str, delimiters: str) -> str:
    return quote(_STRAY_PERCENT.sub("%25", part), safe="%!$&'()*+,;=" + delimiters, errors="replace")
