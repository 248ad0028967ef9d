"""Typeset mathematics with Typst, and read it back."""

import typst
from conservation import lost_and_invented

import afpdf
from afpdf.model.article import Formula, Text, walk
from afpdf.model.options import Options, Processing

PROSE = "The pickers carry the crates along the wall where the old pear trees lean over the wet grass, and we find"


def typeset(source):
    return typst.compile(f"#set par(justify: true)\n{source}".encode(), ignore_system_fonts=True)


def read(source, **processing):
    """The article of a Typst document, which must hold each of its glyphs once."""
    result = afpdf.extract_in_process(typeset(source), options=Options(processing=Processing(**processing)))
    assert lost_and_invented(result.basic, result.article) == ({}, {})
    return result.article


def displays(article):
    return [block.latex for block in walk(article.blocks) if isinstance(block, Formula)]


def inlines(article):
    return [run.latex for block in walk(article.blocks) if isinstance(block, Text) for run in block.runs if run.latex]
