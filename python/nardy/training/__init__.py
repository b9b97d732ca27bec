"""Self-play training, behind `nardy train`. Only `export`, `chain` and `checkpoint` work without PyTorch."""
