"""Every setting, with its default. The CLI's dot paths and the config file follow this shape."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

MIB = 1 << 20
DEFAULT_MEMORY_BYTES = 8192 * MIB  # a few copies of an image of `max_pixels`, or the evidence of `max_pages`

Count = Annotated[int, Meta(ge=1, le=1 << 53)]  # as far as JSON readers count exactly


class OptionGroup(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A group of settings."""


class Processing(OptionGroup, frozen=True, kw_only=True):
    """How evidence is organized into an article."""

    remove_furniture: Annotated[bool, Meta(description="Move headers, footers and stamps out of the body.")] = True
    merge_paragraphs: Annotated[bool, Meta(description="Join lines into paragraphs.")] = True
    join_pages: Annotated[bool, Meta(description="Join paragraphs, lists and tables across pages.")] = True
    remove_hidden: Annotated[bool, Meta(description="Keep text that a reader cannot see out of the body.")] = True
    place_images: Annotated[bool, Meta(description="Find figures and place them in reading order.")] = True
    use_tags: Annotated[bool, Meta(description="Follow the structure tree where it is sound.")] = True
    lists: Annotated[bool, Meta(description="Recognise lists.")] = True
    tables: Annotated[bool, Meta(description="Recognise tables.")] = True
    formulas: Annotated[bool, Meta(description="Recognise formulas and write them as LaTeX.")] = True
    pages_with_tables: Annotated[
        tuple[Count, ...] | None, Meta(description="Look for untagged tables on these pages only.")
    ] = None


class Limits(OptionGroup, frozen=True, kw_only=True):
    """What one document may cost."""

    timeout_s: Annotated[float, Meta(gt=0, le=1_000_000, description="Wall time.")] = 900
    max_memory_bytes: Annotated[
        Count | None,
        Meta(description="Address space of each worker process, on Linux only. When null, 8 GiB there."),
    ] = None
    max_input_bytes: Annotated[Count, Meta(description="Size of the input file.")] = 2048 * MIB
    max_output_bytes: Annotated[Count, Meta(description="Size of the result or archive.")] = 4096 * MIB
    max_pages: Annotated[Count, Meta(description="Pages processed.")] = 20_000
    max_pixels: Annotated[Count, Meta(description="Pixels of one decoded or rendered image.")] = 300_000_000
    max_page_objects: Annotated[Count, Meta(description="Text, path and image objects on a page.")] = 500_000
    max_nesting: Annotated[Count, Meta(description="Depth of Form XObjects on a page.")] = 64
    max_structure_depth: Annotated[Count, Meta(description="Depth of the structure tree.")] = 256
    max_structure_elements: Annotated[Count, Meta(description="Elements in the structure tree.")] = 5_000_000
    max_table_cells: Annotated[Count, Meta(description="Grid positions of a table on one page.")] = 50_000


class Images(OptionGroup, frozen=True, kw_only=True):
    """How pages and regions are rendered."""

    dpi: Annotated[float, Meta(ge=10, le=2400, description="Resolution in dots per inch.")] = 144
    format: Annotated[
        Literal["auto", "png", "jpeg"], Meta(description="Encoding. `auto` is the fastest legible one.")
    ] = "auto"


class Extract(OptionGroup, frozen=True, kw_only=True):
    """What an extraction gathers beside the text."""

    image_mode: Annotated[
        Literal["none", "embedded", "render_pages", "both"],
        Meta(description="Return the PDF's bitmaps, an image of each page, or both."),
    ] = "none"


class Ocr(OptionGroup, frozen=True, kw_only=True):
    """Which pages Tesseract reads."""

    mode: Annotated[
        Literal["off", "missing", "all"],
        Meta(description="Run OCR on pages whose text is missing or unreadable, or on all, in place of their text."),
    ] = "off"
    languages: Annotated[
        tuple[Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_/-]*$")], ...],
        Meta(min_length=1, description="Tesseract's names for the languages, such as eng,deu or chi_sim."),
    ] = ("eng",)

    def reads(self, status: str) -> bool:
        """Whether a page with this status is read."""
        if self.mode == "all":
            return status != "failed"
        return self.mode == "missing" and status in ("scanned", "unreadable_text")


class Output(OptionGroup, frozen=True, kw_only=True):
    """What JSON, Markdown and text output hold."""

    basic: Annotated[bool, Meta(description="Add the evidence to JSON, so that it can be organized again.")] = False
    page_markers: Annotated[bool, Meta(description="Mark each change of page in Markdown and text.")] = False
    image_files: Annotated[bool, Meta(description="Save figures in a folder beside a Markdown file.")] = False


class DocLang(OptionGroup, frozen=True, kw_only=True):
    """What a DocLang archive holds."""

    version: Annotated[Literal["0.9", "0.10"], Meta(description="The DocLang version to declare.")] = "0.10"
    styles: Annotated[
        bool, Meta(description="Mark styles, links and footnote calls. Without them, Docling gets each text whole.")
    ] = True
    page_images: Annotated[bool, Meta(description="Add an image of each page.")] = True
    source: Annotated[
        bool | None,
        Meta(description="Add the original PDF. When null, only if every page is exported and the viewer can take it."),
    ] = None
    fit_viewer: Annotated[
        bool, Meta(description="Lower or leave out images to stay inside the limits of Docling and the viewer.")
    ] = True


class Options(OptionGroup, frozen=True, kw_only=True):
    """All settings."""

    processing: Processing = Processing()
    ocr: Ocr = Ocr()
    extract: Extract = Extract()
    images: Images = Images()
    output: Output = Output()
    doclang: DocLang = DocLang()
    limits: Limits = Limits()
    workers: Annotated[
        Annotated[int, Meta(ge=1, le=256)] | None,
        Meta(description="Processes that read pages at once. When null, one for each core."),
    ] = None
