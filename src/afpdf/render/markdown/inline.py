"""Runs as inline Markdown or HTML. A character is escaped only where it could be read as markup."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from afpdf.model.article import Run
from afpdf.model.powers import printed
from afpdf.render.plain import printable
from afpdf.render.runs import escape_tags, is_plain, is_styled, live_uri, split_edges, tagged, trimmed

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
# As GitHub finds one: after a space or an opening bracket, and without the punctuation at its end.
_ADDRESS = re.compile(r"(?<![^\s(])(?:https?://|www\.)[\w-]+\.[\w.~!$&*+,;=/:@?#%-]*[\w/=~]", re.ASCII)
_WORD = re.compile(r"\b[^\W\d_]{2,}\b(?![.)])")  # but no label such as "IV."
_BARE_DOLLAR = re.compile(r"(?<!\\)((?:\\\\)*)\$")
_OPENS_MARKUP = re.compile(r"<(?! |$)|\](?=[(:])|\[(?=\^)|&(?=#?\w+;)")
_APART = "<!-- -->"
_LINE_BREAK = re.compile("[\n\u2028\u2029]")
_BRACKET = re.compile(r"(\\.)|[\[\]]", re.DOTALL)
# What would open a heading, quotation, list, rule, task or alert at the start of a line.
_BLOCK_OPENING = re.compile(r"(\d+(?=[.)](?:\s|$)))|(?=#+(?:\s|$)|>|[-+](?:\s|$)|-[-\s]*$|\[(?:[ xX]|!\w+)\](?!\())")
_ENTITY = re.compile(r"&#?\w+;")
_UNFIT_FOR_BACKTICKS = re.compile(r"[`\n\]]")
_NEUTRAL = frozenset(" \t!\"#$%&'()+,-./:;<=>?@[\\]^{|}")  # beside these, any delimiter works as one

_Stretch = tuple[str | None, str | None, list[Run]]  # the label of a note and an address, and the runs that lead there
_TAGS = {"code": "code", "italic": "em", "bold": "strong", "strikethrough": "del", "underline": "u"}
_TAGS |= {"subscript": "sub", "superscript": "sup"}


def escape(text: str) -> str:
    if text.isprintable():
        return _SPECIAL.sub(_backslashed, text)
    return _LINE_BREAK.sub("<br>", _SPECIAL.sub(_backslashed, printable(text)))


def escape_prose(text: str) -> str:
    """Text outside links. GitHub would take a backslash in a bare address for part of it, so those become links."""
    escaped = escape(text)
    if len(escaped) == len(text) or not _ADDRESS.search(text):
        return escaped
    line, start = "", 0
    for found in _ADDRESS.finditer(text):
        if escape(address := found[0]) != address:
            before = escape(text[start : found.start()])
            if address.startswith("www.") or _ENTITY.search(address):
                before = f"{before[:-1]}\\!" if before.endswith("!") else before
                target = f"http://{address}" if address.startswith("www.") else address
                line += f"{before}[{escape(address)}]({destination(target)})"
            else:
                line += f"{before}<{address}>"
            start = found.end()
    return line + escape(text[start:])


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def safe_latex(latex: str) -> str:
    """LaTeX in which a reader that knows no formulas finds no tag, link or code either. Spaces mean nothing in it."""
    latex = " ".join(printable(latex).split()).replace("`", "'")
    if "$" in latex:
        latex = _BARE_DOLLAR.sub(r"\1\\$", latex)
    return _OPENS_MARKUP.sub(lambda found: found[0] + " ", latex).rstrip("\\ ")


def escape_label(text: str) -> str:
    """Text between the brackets of a link or image."""
    text = escape(text)
    return _BRACKET.sub(lambda found: found[1] or _backslashed(found), text) if "[" in text or "]" in text else text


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
    uri = uri.replace("(", "%28").replace(")", "%29")
    return uri.replace("&", "\\&") if "&" in uri and _ENTITY.search(uri) else uri


def inline(runs: Sequence[Run], labels: Mapping[int, str]) -> str:
    """`labels` maps the id of each linked footnote to its label."""
    if len(runs) == 1 and is_plain(runs[0]):
        return escape_prose(runs[0].text)
    line = ""
    for label, uri, stretch in _stretches(runs, labels):
        if label or uri:
            before, core, after = split_edges("".join([run.text for run in stretch]))
            if core:
                core = f"[^{label}]" if label else f"[{_styled(trimmed(stretch), '[')}]({destination(uri or '')})"
                line += before and escape(before)
                if line.endswith("!"):  # or it is an image
                    line = line[:-1] + "\\!"
                line += core + (after and escape(after))
                continue
        styled = _styled(stretch, "")
        line += "\\" + styled if line.endswith("]") and styled.startswith(("(", ":")) else styled
    return line


def without_own_style(runs: Sequence[Run]) -> list[Run]:
    """The runs of a heading or header cell, less the emphasis that is just how it is set.

    Markdown shows these bold already. Italics and underlines stay only where some word lacks them.
    """
    keeps_italic = keeps_underline = False
    for run in runs if len(runs) > 1 else ():
        if _WORD.search(run.text):
            keeps_italic, keeps_underline = keeps_italic or not run.italic, keeps_underline or not run.underline
    return [
        replace(run, bold=False, italic=run.italic and keeps_italic, underline=run.underline and keeps_underline)
        for run in runs
    ]


def inline_html(runs: Sequence[Run]) -> str:
    """Runs for a cell of an HTML table, where Markdown is not read."""
    markup = ""
    for _, uri, stretch in _stretches(runs, {}):
        text = ""
        for run in stretch:
            text += tagged(escape_tags(f"${run.latex}$" if run.latex else run.text).replace("\n", "<br>"), run, _TAGS)
        if uri:
            target = escape_tags(uri).replace('"', "&quot;").replace("'", "&#x27;")
            text = f'<a href="{target}">{text}</a>'
        markup += text
    return markup


def _stretches(runs: Sequence[Run], labels: Mapping[int, str]) -> list[_Stretch]:
    """Printable runs by where they lead, joined where nothing will part them, so that escaping sees what adjoins."""
    stretches: list[_Stretch] = []
    stretch: list[Run] = []
    last_label = last_uri = last_style = None
    for run in runs:
        if run.superscript or not run.text.isprintable():
            run = replace(run, text=printable(printed(run)))
        if not run.text:
            continue
        label = labels.get(run.note) if run.note else None
        uri = live_uri(run.href) if run.href else None
        if uri and run.underline:
            run = replace(run, underline=False)
        style = run.italic, run.bold, run.superscript, run.subscript, run.code, run.underline, run.strikethrough
        if not stretch or uri != last_uri or label != last_label:
            stretches.append((label, uri, stretch := [run]))
        elif style == last_style and not (run.latex or stretch[-1].latex):
            stretch[-1] = replace(run, text=stretch[-1].text + run.text)
        else:
            stretch.append(run)
        last_label, last_uri, last_style = label, uri, style
    return stretches


def _styled(runs: list[Run], line: str) -> str:
    """`line` is "[" inside a link, and otherwise empty."""
    start, quote = len(line), escape_label if line else escape_prose
    for index, run in enumerate(runs):
        if run.latex:
            # A digit right after the closing sign, or a sign right before the opening one, would undo the formula.
            following = runs[index + 1].text if index + 1 < len(runs) else ""
            line += f"{_APART * line.endswith('$')}${safe_latex(run.latex)}${_APART * following[:1].isdigit()}"
            continue
        if not (run.code or is_styled(run)):
            line += quote(run.text)
            continue
        before, core, after = split_edges(run.text)
        if before:
            line += escape(before)
        if core:
            following = after or (runs[index + 1].text if index + 1 < len(runs) else "")
            line += _span(core, quote(core), run, line[-1:] or " ", following[:1] or " ")
        if after:
            line += escape(after)
    return line[start:]


def _span(text: str, escaped: str, run: Run, before: str, after: str) -> str:
    """Markdown's own delimiters where CommonMark's flanking rules are sure to read them, and HTML tags elsewhere."""
    if run.code:
        if before == "`" or _UNFIT_FOR_BACKTICKS.search(text):
            return tagged(escaped, run, _TAGS)
        escaped, run = f"`{text}`", replace(run, code=False)
    if run.italic or run.bold or run.strikethrough:
        opens = before in _NEUTRAL or (escaped[0].isalnum() and before.isalnum())
        if opens and (after in _NEUTRAL or (escaped[-1].isalnum() and after.isalnum())):
            if stars := "*" * (2 * run.bold + run.italic):
                escaped, run = stars + escaped + stars, replace(run, bold=False, italic=False)
            else:
                escaped, run = f"~~{escaped}~~", replace(run, strikethrough=False)
    return tagged(escaped, run, _TAGS)
