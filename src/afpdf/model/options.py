"""Every setting, with its default. The CLI's dot paths and the config file follow this shape."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

MIB = 1 << 20


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A group of settings."""


class Processing(Section, frozen=True, kw_only=True):
    """How evidence is organized into an article."""

    remove_furniture: Annotated[bool, Meta(description="Move headers, footers and stamps out of the body.")] = True
    merge_paragraphs: Annotated[bool, Meta(description="Join lines into paragraphs.")] = True
    join_pages: Annotated[bool, Meta(description="Join paragraphs, lists and tables across pages.")] = True
    remove_hidden: Annotated[bool, Meta(description="Keep text that a reader cannot see out of the body.")] = True
    place_images: Annotated[bool, Meta(description="Find figures and place them in reading order.")] = True
    use_tags: Annotated[bool, Meta(description="Follow the structure tree where it is sound.")] = True
    lists: Annotated[bool, Meta(description="Recognise lists.")] = True
    tables: Annotated[bool, Meta(description="Recognise tables.")] = True
    pages_with_tables: Annotated[
        tuple[Annotated[int, Meta(ge=1)], ...] | None, Meta(description="Look for untagged tables on these pages only.")
    ] = None


class Limits(Section, frozen=True, kw_only=True):
    """What one document may cost."""

    timeout_s: Annotated[float, Meta(gt=0, description="Wall time.")] = 900
    max_input_bytes: Annotated[int, Meta(gt=0, description="Size of the PDF.")] = 2048 * MIB
    max_pages: Annotated[int, Meta(gt=0, description="Pages processed.")] = 20_000
    max_pixels: Annotated[int, Meta(gt=0, description="Pixels of one decoded or rendered image.")] = 300_000_000
    max_page_objects: Annotated[int, Meta(gt=0, description="Text, path and image objects on a page.")] = 500_000
    max_nesting: Annotated[int, Meta(gt=0, description="Depth of Form XObjects on a page.")] = 32
    max_structure_depth: Annotated[int, Meta(gt=0, description="Depth of the structure tree.")] = 256
    max_structure_elements: Annotated[int, Meta(gt=0, description="Elements in the structure tree.")] = 5_000_000
    max_table_cells: Annotated[int, Meta(gt=0, description="Grid positions of a table on one page.")] = 50_000
