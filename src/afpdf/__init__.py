"""Turn article-like PDFs into DocLang archives, Markdown, text and JSON."""
