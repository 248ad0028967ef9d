"""Article to bytes: DocLang archives, Markdown and page overlays. Nothing here decides layout."""
