"""Turn article-like PDFs into DocLang archives, Markdown, text and JSON.

Each name loads its module on first use, so importing the package costs next to nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # `typing` alone takes longer to import than the rest of this file
if TYPE_CHECKING:
    from afpdf.docling import to_docling as to_docling
    from afpdf.model.article import Article as Article
    from afpdf.model.diagnostics import Diagnostic as Diagnostic
    from afpdf.model.errors import *  # noqa: F403
    from afpdf.model.evidence import Evidence as Evidence
    from afpdf.model.geometry import Box as Box
    from afpdf.model.options import *  # noqa: F403
    from afpdf.model.picture import Picture as Picture
    from afpdf.model.result import Result as Result
    from afpdf.pipeline.saved import to_json as to_json
    from afpdf.render.markdown import to_markdown as to_markdown
    from afpdf.sdk import *  # noqa: F403

__version__ = "0.1.0"

_MODULES = {
    "sdk": "IsolatedParser extract extract_in_process extract_text load_evidence organize render_page "
    "to_doclang to_doclang_bytes",
    "docling": "to_docling",
    "pipeline.saved": "to_json",
    "render.markdown": "to_markdown",
    "model.article": "Article",
    "model.diagnostics": "Diagnostic",
    "model.evidence": "Evidence",
    "model.geometry": "Box",
    "model.picture": "Picture",
    "model.result": "Result",
    "model.options": "DocLang Extract Images Limits Ocr Options Output Processing",
    "model.errors": "AfpdfError AmbiguousSectionError DamagedError EngineCrashError InternalError InvalidResultError "
    "NoTextLayerError NotAPdfError NotFoundError OcrUnavailableError OutputExistsError OutputFailedError "
    "PageRangeError PartialResultWarning PasswordRequiredError ResourceLimit TimeLimit UnknownSectionError "
    "UsageError WrongPasswordError",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'afpdf' has no attribute {name!r}")
        return getattr(import_module(f"afpdf.{_HOMES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
