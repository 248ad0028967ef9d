"""Which passages are the title, headings, provisions and list items."""
