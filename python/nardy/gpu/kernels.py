"""The kernels of cpp/cuda, each as the arguments that it takes after its index. A test holds the names to the C++.

The C++ says what each argument means. A tensor stands for a pointer to its data, and None for a null pointer. The
types are checked at each launch.
"""

from typing import NamedTuple

from torch import Tensor


class CountPlays(NamedTuple):
    nodes: Tensor
    size: int
    rolls: Tensor
    rulebooks: Tensor
    counts: Tensor


class ListPlays(NamedTuple):
    nodes: Tensor
    size: int
    rolls: Tensor
    rulebooks: Tensor
    ends: Tensor
    listed: Tensor


class SumCheckers(NamedTuple):
    nodes: Tensor
    pruner: Tensor
    sums: Tensor


class ScorePlays(NamedTuple):
    nodes: Tensor
    listed: Tensor
    pruner: Tensor
    checkers: Tensor
    scores: Tensor


class Prune(NamedTuple):
    nodes: Tensor
    size: int
    rolls: Tensor
    rulebooks: Tensor
    purpose: int
    has_judge: bool
    ends: Tensor
    listed: Tensor
    scores: Tensor
    counts: Tensor


class MakeChildren(NamedTuple):
    nodes: Tensor
    items: Tensor
    listed_ends: Tensor
    listed: Tensor
    ends: Tensor
    children: Tensor
    plays: Tensor
    contested: Tensor


class Encode(NamedTuple):
    nodes: Tensor
    rows: Tensor
    head_count: int
    stride: int
    inputs: Tensor
    heads: Tensor


class MultiplyHalves(NamedTuple):
    first: Tensor
    second: Tensor


class TakeHead(NamedTuple):
    columns: int
    stride: int
    heads: Tensor
    width: int
    every_head: Tensor
    bias: Tensor
    residual: bool
    sums: Tensor
    hidden: Tensor | None


class GiveVerdicts(NamedTuple):
    nodes: Tensor
    rows: Tensor
    rulebooks: Tensor
    learnt: int
    logits: Tensor
    stride: int
    cube_weights: Tensor | None
    verdicts: Tensor


class Narrow(NamedTuple):
    nodes: Tensor
    size: int
    rulebooks: Tensor
    ends: Tensor
    needs_value: bool
    verdicts: Tensor
    contested: Tensor


class Pick(NamedTuple):
    ends: Tensor
    children: Tensor
    verdicts: Tensor
    picks: Tensor


class BeginTurn(NamedTuple):
    nodes: Tensor
    trials: Tensor
    rulebooks: Tensor
    turn: int
    has_judge: bool
    needs: Tensor
    unsolved: Tensor
    is_unsolved: Tensor


class ScreenCube(NamedTuple):
    nodes: Tensor
    rows: Tensor
    rulebooks: Tensor
    verdicts: Tensor
    needs: Tensor


class EndOrDouble(NamedTuple):
    nodes: Tensor
    rows: Tensor
    trials: Tensor
    rulebooks: Tensor
    turn: int
    verdicts: Tensor
    needs: Tensor
    totals: Tensor


class RollDice(NamedTuple):
    trials: Tensor
    dice: Tensor
    turn: int
    rolls: Tensor


class SubtractLuck(NamedTuple):
    nodes: Tensor
    size: int
    trials: Tensor
    rulebooks: Tensor
    turn: int
    rolls: Tensor
    picks: Tensor
    verdicts: Tensor
    totals: Tensor


class GiveLabels(NamedTuple):
    nodes: Tensor
    rows: Tensor
    learnt: int
    logits: Tensor
    stride: int
    labels: Tensor


class MeanOverRolls(NamedTuple):
    size: int
    ends: Tensor
    labels: Tensor
    means: Tensor


class Advance(NamedTuple):
    rolls: Tensor
    ends: Tensor
    children: Tensor
    plays: Tensor
    labels: Tensor
    seed: int
    starts: Tensor
    start_count: int
    pairs: Tensor
    turns_left: Tensor
    rankings: Tensor
    goes_on: Tensor


class MakeSamples(NamedTuple):
    games: int
    turns: int
    pairs: Tensor
    values: Tensor
    ahead: Tensor
    goes_on: Tensor
    percent: int
    samples: Tensor


class ReadExamples(NamedTuple):
    samples: Tensor
    inputs: Tensor
    labels: Tensor


class ReadRankings(NamedTuple):
    samples: Tensor
    positions: Tensor
    contexts: Tensor
    changes: Tensor
    losses: Tensor
