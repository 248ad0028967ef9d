"""GitHub-flavoured Markdown in which the document's text can only ever be text."""

from afpdf.render.markdown.blocks import to_markdown

__all__ = ["to_markdown"]
