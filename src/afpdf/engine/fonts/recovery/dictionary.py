"""What a font's dictionary and its embedded program say about its codes. PDFium shows neither."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pikepdf import Array, Dictionary, Name, Stream, String

from afpdf.engine.file.source import syntax_errors
from afpdf.engine.file.syntax import as_dictionary, as_int, as_list, as_text, instructions
from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.typefaces import plain_name

# A simple font whose stated widths are further than this from the measured ones, on average, is another font.
MAX_WIDTH_ERROR_EM = 0.02

_TYPE1_ENCODING = re.compile(rb"dup\s+(\d{1,3})\s*/([^\s/]+)\s+put")
_LAST_CODE = 0xFFFF


def find_dictionary(page: Any, font: Font) -> Any:
    """The font's dictionary among a page's resources. Fonts of one name, or of none, differ in program or widths."""
    candidates = [
        candidate
        for candidate in _fonts_of(page, set())
        if (candidate.get("/Subtype") == Name.Type3) == font.is_type3
        and (font.is_type3 or font.name in (_name_of(candidate), _name_of(_descendant(candidate))))
    ]
    if len(candidates) > 1 and font.is_type3:  # subsets of one face may all state the widths of the whole
        drawn = _drawn_codes(font)
        lacking = [len(drawn - glyph_names(candidate).keys()) for candidate in candidates]
        fewest = min(lacking)
        candidates = [candidate for candidate, count in zip(candidates, lacking, strict=True) if count == fewest]
    if len(candidates) > 1:
        return min(candidates, key=lambda c: (len(_program(c)) != font.program_size, _width_error(c, font)))
    return candidates[0] if candidates else None


def _fonts_of(holder: Any, seen: set[tuple[int, int]]) -> Iterator[Any]:
    resources = as_dictionary(holder.get("/Resources"))
    yield from (font for _, font in as_dictionary(resources.get("/Font")).items() if isinstance(font, Dictionary))
    for _, form in as_dictionary(resources.get("/XObject")).items():
        if isinstance(form, Stream) and form.objgen not in seen:
            seen.add(form.objgen)
            yield from _fonts_of(form, seen)


def _name_of(dictionary: Any) -> str:
    name = dictionary.get("/BaseFont")
    return plain_name(bytes(name)[1:]) if isinstance(name, Name) else ""


def _descendant(dictionary: Any) -> Any:
    return as_dictionary(next(iter(as_list(dictionary.get("/DescendantFonts"))), dictionary))


def is_composite(dictionary: Any) -> bool:
    return "/DescendantFonts" in dictionary


def _drawn_codes(font: Font) -> set[int]:
    return {code for code in range(256) if font.probe.ink(code)}


def _width_error(dictionary: Any, font: Font) -> float:
    if is_composite(dictionary):
        return MAX_WIDTH_ERROR_EM
    unit = float(dictionary["/FontMatrix"][0]) if font.is_type3 else 0.001
    widths = enumerate(as_list(dictionary.get("/Widths"))[:256], as_int(dictionary.get("/FirstChar")))
    stated = {code: float(width) * unit for code, width in widths if 0 <= code < 256 and width}
    drawn = _drawn_codes(font) if font.is_type3 else set()
    errors = [abs(font.probe.advance(code) - stated.get(code, 0)) for code in drawn | stated.keys()]
    return sum(errors) / len(errors) / font.em if errors else 1.0


def _program(dictionary: Any) -> bytes:
    descriptor = as_dictionary(_descendant(dictionary).get("/FontDescriptor"))
    streams = (descriptor.get(key) for key in ("/FontFile", "/FontFile2", "/FontFile3"))
    return next((stream.read_bytes() for stream in streams if isinstance(stream, Stream)), b"")


def glyph_names(dictionary: Any) -> dict[int, str]:
    """The names of a simple font's codes: its program's own encoding, overlaid with /Differences."""
    encoding = dictionary.get("/Encoding")
    has_base = isinstance(encoding, Name) or "/BaseEncoding" in as_dictionary(encoding)
    names = {} if has_base else _built_in_names(_program(dictionary))
    code = 0
    for entry in as_list(as_dictionary(encoding).get("/Differences")):
        if isinstance(entry, Name):
            names[code] = as_text(entry)
            code += 1
        else:
            code = as_int(entry, code)
    return {code: name for code, name in names.items() if name != ".notdef" and 0 <= code < 256}


def _built_in_names(program: bytes) -> dict[int, str]:
    if program.startswith((b"\x00\x01\x00\x00", b"true")):
        from afpdf.engine.fonts.recovery.opentype import truetype_names

        return truetype_names(program)
    if not program.startswith(b"\x01\x00"):
        return {int(code): name.decode("latin-1") for code, name in _TYPE1_ENCODING.findall(program)}
    from afpdf.engine.fonts.recovery.opentype import cff_names

    return cff_names(program)


def glyph_numbers(dictionary: Any) -> dict[int, int] | None:
    """The glyph that each code of a composite font shows, or `None` if that is the code itself."""
    table = _descendant(dictionary).get("/CIDToGIDMap")
    if not isinstance(table, Stream):
        return None
    pairs = table.read_bytes()[: 2 * (_LAST_CODE + 1)]
    return {at // 2: number for at in range(0, len(pairs), 2) if (number := int.from_bytes(pairs[at : at + 2]))}


def codes_are_glyphs(dictionary: Any) -> bool:
    return as_text(dictionary.get("/Encoding")).startswith("Identity")


def program_texts(dictionary: Any, *, thorough: bool) -> dict[int, str]:
    """The text of each glyph of a TrueType or OpenType program."""
    from afpdf.engine.fonts.recovery.opentype import glyph_texts

    try:
        program = _program(dictionary)
    except syntax_errors():
        return {}
    return glyph_texts(program, thorough=thorough)


def claimed_codes(dictionary: Any) -> dict[int, list[int]]:
    """For each code point in the font's ToUnicode map, the codes that are said to stand for it."""
    stream = dictionary.get("/ToUnicode")
    if not isinstance(stream, Stream):
        return {}
    codes: dict[int, list[int]] = {}
    for section in instructions(stream, "endbfchar endbfrange"):
        operands, width = list(section.operands), 2 if str(section.operator) == "endbfchar" else 3
        for at in range(0, len(operands) - width + 1, width):
            first, last, target = _number(operands[at]), _number(operands[at + width - 2]), operands[at + width - 1]
            targets = map(_number, target) if isinstance(target, Array) else range(_number(target), 0x110000)
            for code, code_point in zip(range(first, min(last, _LAST_CODE) + 1), targets, strict=False):
                codes.setdefault(code_point, []).append(code)
            if len(codes) > _LAST_CODE:
                return codes
    return codes


def _number(string: Any) -> int:
    return int.from_bytes(bytes(string)[:4]) if isinstance(string, String) else 0
