"""The structure tree of a tagged PDF."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, Literal

import numpy as np
from pikepdf import Dictionary, NumberTree, Pdf

from afpdf.engine.file.syntax import as_dictionary, as_int, as_list, as_text, lineage, painted_forms
from afpdf.engine.pdfium.objects import FORM_MCID_STEP
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import Mark, Page, StructElement
from afpdf.model.options import Limits

_STANDARD_ROLE = re.compile(
    r"Document|DocumentFragment|Part|Art|Sect|Div|Aside|BlockQuote|Caption|TOC|TOCI|Index|NonStruct|Private|Title|"
    r"P|H|H[1-9]\d?|L|LI|Lbl|LBody|Table|TR|TH|TD|THead|TBody|TFoot|Span|Quote|Note|FENote|Reference|BibEntry|Code|"
    r"Link|Annot|Em|Strong|Sub|Ruby|RB|RT|RP|Warichu|WT|WP|Figure|Formula|Form|Artifact"
)
_SCOPES: dict[str, Literal["row", "column", "both"]] = {"Row": "row", "Column": "column", "Both": "both"}
# Role maps chain two or three names. A longer chain is a loop.
MAX_ROLE_STEPS = 16

_Identity = tuple[int, int]
_DIRECT = (0, 0)  # the identity of every object that has no number


class CyclicTreeError(ValueError):
    """An element is its own ancestor."""


def read_structure(pdf: Pdf, pages: Sequence[Page], limits: Limits) -> tuple[StructElement, ...]:
    """The part of the tree that lies on `pages`."""
    root = pdf.Root.get("/StructTreeRoot")
    if not isinstance(root, Dictionary):
        return ()
    elements = _Reader(pdf, root, pages, limits).read()
    return tuple(elements) if elements[0].children else ()


class _Node:
    """An element whose children are being read."""

    __slots__ = ("children", "element", "identity", "index", "kids", "page", "role")

    def __init__(self, element: Any, identity: _Identity, index: int, role: str, page: _Identity | None) -> None:
        self.element, self.identity, self.index, self.role, self.page = element, identity, index, role, page
        self.kids = iter(as_list(element.get("/K")))
        self.children: list[int | Mark] = []


class _Reader:
    def __init__(self, pdf: Pdf, root: Any, pages: Sequence[Page], limits: Limits) -> None:
        self.root, self.limits = root, limits
        dictionaries = list(pdf.pages)
        self.dictionaries = {
            page.number: dictionaries[page.number - 1].obj for page in pages if page.number <= len(dictionaries)
        }
        self.pages = {self.dictionaries[page.number].objgen: page for page in pages if page.number in self.dictionaries}
        self.whole = len(pages) == len(dictionaries)
        self.wanted = None if self.whole else self._owners()
        self.roles: dict[tuple[str, _Identity | None], str] = {}
        self.form_offsets: dict[int, dict[_Identity, int]] = {}
        self.seen: set[_Identity] = {root.objgen}
        self.elements: list[StructElement] = []

    def read(self) -> list[StructElement]:
        path = [self._open(self.root, self.root.objgen, "Document", None)]
        while path:
            node = path[-1]
            if child := self._open_next(node, path):
                path.append(child)
                if len(path) > self.limits.max_structure_depth + 1:
                    raise self._exceeded("depth", "max_structure_depth")
            elif self._close(path.pop(), is_root=not path) and path:
                path[-1].children.append(node.index)
        return self.elements

    def _open(self, element: Any, identity: _Identity, role: str, page: _Identity | None) -> _Node:
        if len(self.elements) > self.limits.max_structure_elements:
            raise self._exceeded("size", "max_structure_elements")
        self.elements.append(_UNFINISHED)
        return _Node(element, identity, len(self.elements) - 1, role, _page_of(element, page))

    def _exceeded(self, what: str, option: str) -> ResourceLimit:
        return ResourceLimit.exceeded(f"The {what} of the structure tree", option, getattr(self.limits, option))

    def _open_next(self, node: _Node, path: list[_Node]) -> _Node | None:
        """Go on through a node's kids, noting its marks, as far as its next element."""
        for kid in node.kids:
            if type(kid) is int:
                self._add_mark(node, node.page, kid, None)
            elif not isinstance(kid, Dictionary):
                continue
            elif (kind := kid.get("/S")) is None:
                self._add_mark(node, _page_of(kid, node.page), as_int(kid.get("/MCID"), -1), kid.get("/Stm"))
            elif (identity := kid.objgen) != _DIRECT and identity in self.seen:
                if any(identity == above.identity for above in path):
                    raise CyclicTreeError
            elif self.wanted is None or identity == _DIRECT or identity in self.wanted or node.role == "TR":
                self.seen.add(identity)
                return self._open(kid, identity, self._role(as_text(kind), kid.get("/NS")), node.page)
        return None

    def _close(self, node: _Node, *, is_root: bool) -> bool:
        """Finish an element, or drop it if it lies on other pages. An empty cell keeps its place in its row."""
        is_cell = node.role in ("TD", "TH")
        if not (node.children or is_root or self.whole or is_cell or node.page in self.pages):
            del self.elements[node.index :]
            return False
        if node.role == "TR" and not self.whole and not self._has_content(node):
            del self.elements[node.index :]
            return False
        actual = node.element.get("/ActualText")
        alt = node.element.get("/Alt")
        self.elements[node.index] = StructElement(
            node.role,
            tuple(node.children),
            "" if alt is None else as_text(alt),
            None if actual is None else as_text(actual),
            *(self._cell_attributes(node.element) if is_cell else (1, 1, "")),
        )
        return True

    def _has_content(self, row: _Node) -> bool:
        inside = self.elements[row.index + 1 :]
        return row.page in self.pages or any(type(child) is Mark for element in inside for child in element.children)

    def _add_mark(self, node: _Node, page_id: _Identity | None, mcid: int, stream: Any) -> None:
        page = self.pages.get(page_id) if page_id else None
        if page is not None and 0 <= mcid < FORM_MCID_STEP:
            offset = 0 if stream is None else self._form_offsets(page).get(getattr(stream, "objgen", _DIRECT), 0)
            node.children.append(Mark(page.number, mcid + offset))

    def _form_offsets(self, page: Page) -> dict[_Identity, int]:
        """What was added to the MCIDs of each form, to keep them apart from others on the page."""
        if page.number not in self.form_offsets:
            drawn = [thing.mcid for things in (page.rules, page.fills, page.drawings, page.images) for thing in things]
            shifted = set((np.append(page.glyphs.columns().mcids, drawn) // FORM_MCID_STEP).tolist())
            forms = islice(painted_forms(self.dictionaries[page.number], None), int(max(shifted | {0})))
            self.form_offsets[page.number] = {
                form.objgen: number * FORM_MCID_STEP for number, form in enumerate(forms, 1) if number in shifted
            }
        return self.form_offsets[page.number]

    def _owners(self) -> set[_Identity] | None:
        """The elements above the wanted pages' content, if the parent tree tells, so that the rest need no visit."""
        tree = self.root.get("/ParentTree")
        if not isinstance(tree, Dictionary) or not tree.is_indirect:
            return None
        parents = NumberTree(tree)
        owners: set[_Identity] = set()
        for page in self.pages.values():
            key = as_int(self.dictionaries[page.number].get("/StructParents"), -1)
            listed = as_list(parents[key]) if key in parents else []
            if len(listed) <= page.glyphs.columns().mcids.max(initial=-1):
                return None
            for element in listed:
                for above in lineage(element, "/P"):
                    if above.objgen in owners:
                        break
                    owners.add(above.objgen)
        return owners if self.root.objgen in owners else None

    def _role(self, name: str, namespace: Any) -> str:
        key = name, getattr(namespace, "objgen", None)
        if key not in self.roles:
            self.roles[key] = self._standard_role(name, namespace)
        return self.roles[key]

    def _standard_role(self, name: str, namespace: Any) -> str:
        for _ in range(MAX_ROLE_STEPS):
            mapped = as_list(as_dictionary(as_dictionary(namespace).get("/RoleMapNS")).get("/" + name))
            if not mapped:
                if _STANDARD_ROLE.fullmatch(name):
                    return name
                mapped = as_list(as_dictionary(self.root.get("/RoleMap")).get("/" + name))
            if not mapped:
                break
            name, namespace = as_text(mapped[0]), mapped[1] if len(mapped) > 1 else None
        return "NonStruct"

    def _cell_attributes(self, cell: Any) -> tuple[int, int, Literal["", "row", "column", "both"]]:
        names = as_list(cell.get("/C"))
        classes = as_dictionary(self.root.get("/ClassMap")) if names else {}
        groups = [group for name in names for group in as_list(classes.get("/" + as_text(name)))]
        rows, columns, scope = 1, 1, ""
        for group in groups + as_list(cell.get("/A")):
            if isinstance(group, Dictionary):
                rows, columns = as_int(group.get("/RowSpan"), rows), as_int(group.get("/ColSpan"), columns)
                scope = as_text(group.get("/Scope")) or scope
        return max(rows, 1), max(columns, 1), _SCOPES.get(scope, "")


_UNFINISHED = StructElement("NonStruct")


def _page_of(node: Any, inherited: _Identity | None) -> _Identity | None:
    page = node.get("/Pg")
    return page.objgen if isinstance(page, Dictionary) else inherited
