"""Self-play training, behind `nardy train`. Only `export` and `checkpoint` work without PyTorch."""
