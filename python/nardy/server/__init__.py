"""The HTTP service behind `nardy serve`. Only `limits` works without the `server` extra."""
