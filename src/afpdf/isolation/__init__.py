"""Worker processes: each serves one request and ends with it. Nothing here knows about PDFs."""
