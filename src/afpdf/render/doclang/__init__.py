"""DocLang archives: the markup, the package around it, and their validation."""
