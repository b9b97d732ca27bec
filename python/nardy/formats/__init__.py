"""One module for each format that nardy reads or writes."""
