"""The HTTP service behind `nardy serve`. Only `limits` and `page_words` work without the `server` extra."""
