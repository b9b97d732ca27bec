"""From a DataFrame of ids to their best plays: python examples/best_plays.py positions.csv

The file needs a column called `xgid`, of ids that have dice. This needs pandas.
"""

import sys

import nardy
import pandas as pd

positions = pd.read_csv(sys.argv[1])
hints = pd.DataFrame(nardy.Engine().hint_many(positions["xgid"], plies=2, top=2))

# `row` counts the input's rows from 0, and a position has a row for each of its top plays.
best, second = (hints[hints["rank"] == rank].set_index("row") for rank in (1, 2))
positions = positions.reset_index(drop=True).assign(
    play=best["play"],
    equity=best["equity"],
    lead=best["equity"] - second["equity"],
    error=hints.groupby("row")["error"].first(),
)
print(positions.to_string(float_format="{:+.3f}".format))
