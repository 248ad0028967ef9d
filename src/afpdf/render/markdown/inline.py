"""Runs as inline Markdown or HTML. A character is escaped only where it could be read as markup."""

from __future__ import annotations

import html
import re
import string
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from afpdf.model.article import Run
from afpdf.model.plain import printable
from afpdf.render.runs import is_plain, live_uri, split_edges, trimmed

_SPECIAL = re.compile(
    r"""[\\*`~$_<&\[\]] (?:
        (?<=[\\*`~$])
      | (?<=_) (?: (?<![^\W_]_) | (?![^\W_]) )       # an underscore inside a word is no emphasis
      | (?<=<) (?! [ ] | [\d.=][^\s@<]* (?:\s|$) )   # nor is "p <0.05" a tag or a mail address
      | (?<=&) (?= \#?\w+; )
      | (?<=\[) (?= \^ )
      | (?<=\]) (?= [(:] )                           # "[12]" is no link unless a target follows it
    )""",
    re.VERBOSE,
)
_LINE_BREAK = re.compile("[\n\u2028\u2029]")
_BRACKET = re.compile(r"(\\.)|[\[\]]", re.DOTALL)
# What would open a heading, quotation, list, rule, task or alert at the start of a line.
_BLOCK_OPENING = re.compile(r"(\d+(?=[.)](?:\s|$)))|(?=#+(?:\s|$)|>|[-+](?:\s|$)|-[-\s]*$|\[(?:[ xX]|!\w+)\](?!\())")
_TAGS = {"code": "code", "italic": "em", "bold": "strong", "strikethrough": "del", "underline": "u"}
_SCRIPT_TAGS = {"subscript": "sub", "superscript": "sup"}
_styles_of = attrgetter(*_TAGS, *_SCRIPT_TAGS)
_NEUTRAL = frozenset(" \t" + string.punctuation) - set("*~`_")  # beside these, any delimiter works as one


def escape(text: str) -> str:
    escaped = _SPECIAL.sub(lambda found: "\\" + found[0], printable(text))
    return escaped if escaped.isprintable() else _LINE_BREAK.sub("<br>", escaped)


def escape_label(text: str) -> str:
    """Text between the brackets of a link or image."""
    return _BRACKET.sub(lambda found: found[1] or "\\" + found[0], escape(text))


def plain_line(text: str) -> str:
    return guard_line(escape(text))


def guard_line(line: str) -> str:
    """Inline Markdown that will stand at the start of a line, where more characters have a meaning."""
    line = line.strip()
    if line == "<br>":  # a tag alone on its line would make raw HTML of the lines after it
        return ""
    opening = _BLOCK_OPENING.match(line)
    return f"{opening[0]}\\{line[opening.end() :]}" if opening else line


def destination(uri: str) -> str:
    return uri.replace("(", "%28").replace(")", "%29").replace("&", "\\&" if re.search(r"&#?\w+;", uri) else "&")


def inline(runs: Sequence[Run], labels: Mapping[int, str]) -> str:
    """`labels` maps the id of each linked footnote to its label."""
    if len(runs) == 1 and is_plain(runs[0]):
        return escape(runs[0].text)
    line = ""
    shown = (run for run in runs if printable(run.text))
    for (label, uri), group in groupby(shown, lambda run: (labels.get(run.note or 0), live_uri(run.href))):
        stretch = _merged(list(group), linked=bool(uri))
        before, core, after = split_edges("".join([run.text for run in stretch]))
        if core and (label or uri):
            core = f"[^{label}]" if label else f"[{_styled(trimmed(stretch), '[')}]({destination(uri or '')})"
            line += escape(before)
            line = (line[:-1] + "\\!" if line.endswith("!") else line) + core + escape(after)  # or it is an image
        else:
            styled = _styled(stretch, "")
            line += "\\" + styled if line.endswith("]") and styled.startswith(("(", ":")) else styled
    return line


def without_own_style(runs: Sequence[Run]) -> list[Run]:
    """The runs of a heading or header cell, less an emphasis that covers them all: that is just how it is set."""
    inked = [run for run in runs if run.text.strip()]
    own = {style: False for style in ("bold", "italic", "underline") if all(getattr(run, style) for run in inked)}
    return [replace(run, **own) for run in runs]


def inline_html(runs: Sequence[Run]) -> str:
    """Runs for a cell of an HTML table, where Markdown is not read."""
    parts = []
    for uri, group in groupby(runs, lambda run: live_uri(run.href)):
        text = "".join(
            _tagged(html.escape(run.text, quote=False).replace("\n", "<br>"), run, _TAGS | _SCRIPT_TAGS)
            for run in _merged(list(group), linked=bool(uri))
        )
        parts.append(f'<a href="{html.escape(uri)}">{text}</a>' if uri else text)
    return "".join(parts)


def _merged(runs: list[Run], *, linked: bool) -> list[Run]:
    """Runs joined wherever nothing will stand between them, so that escaping sees what is adjacent."""
    styles = groupby(
        (run for run in runs if printable(run.text)),
        lambda run: replace(run, text="", href=None, note=None, underline=run.underline and not linked),
    )
    return [replace(style, text=printable("".join([run.text for run in group]))) for style, group in styles]


def _styled(runs: list[Run], line: str) -> str:
    """`line` is "[" inside a link, and otherwise empty."""
    start, quote = len(line), escape_label if line else escape
    for index, run in enumerate(runs):
        if not any(_styles_of(run)):
            line += quote(run.text)
            continue
        before, core, after = split_edges(run.text)
        line += escape(before)
        if core:
            following = after or (runs[index + 1].text if index + 1 < len(runs) else "")
            line += _span(core, quote(core), run, line[-1:] or " ", following[:1] or " ")
        line += escape(after)
    return line[start:]


def _span(text: str, escaped: str, run: Run, before: str, after: str) -> str:
    """Markdown's own delimiters where CommonMark's flanking rules are sure to read them, and HTML tags elsewhere."""
    tags = dict(_TAGS)
    if run.code and before != "`" and not re.search("[`\n\\]]", text):
        escaped = f"`{text}`"
        del tags["code"]
    stars = "*" * (2 * run.bold + run.italic)
    opens = before in _NEUTRAL or (escaped[0].isalnum() and before.isalnum())
    closes = after in _NEUTRAL or (escaped[-1].isalnum() and after.isalnum())
    if opens and closes and not (run.code and "code" in tags):
        if stars:
            escaped = stars + escaped + stars
            del tags["bold"], tags["italic"]
        elif run.strikethrough:
            escaped = f"~~{escaped}~~"
            del tags["strikethrough"]
    return _tagged(escaped, run, tags | _SCRIPT_TAGS)


def _tagged(text: str, run: Run, tags: Mapping[str, str]) -> str:
    for style, tag in tags.items():
        if getattr(run, style):
            text = f"<{tag}>{text}</{tag}>"
    return text
