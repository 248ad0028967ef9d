"""A document and a page while PDFium has them loaded, with the parts that reading and painting share."""
