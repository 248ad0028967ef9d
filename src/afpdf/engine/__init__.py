"""PDF to `Evidence`. The only package that imports pypdfium2 or pikepdf."""
